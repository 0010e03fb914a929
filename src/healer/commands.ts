import type { Install } from "../openclaw/install.ts";
import { commandLine } from "../system/command-line.ts";

export function openclawCommand(install: Install, ...args: string[]): string {
  return commandLine(["openclaw", ...profileOption(install), ...args]);
}

export function clawmendCommand(install: Install, ...args: string[]): string {
  return commandLine(["clawmend", ...args, ...profileOption(install)]);
}

function profileOption({ profile }: Install): string[] {
  return profile ? ["--profile", profile] : [];
}
