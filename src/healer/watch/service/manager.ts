import { homedir, userInfo } from "node:os";
import type { Runner } from "../../../openclaw/service/service.ts";
import type { Definition, Place } from "./definition.ts";

/** A program with its arguments. One that `mayFail` clears away what may not be there. */
export interface Call {
  argv: [string, ...string[]];
  mayFail?: true;
}

/** One platform's way to run a program for as long as its user is logged in. */
export interface Manager {
  name: string;
  /** Whether it runs, and serves the user whose home this is. */
  isUsable(place: Place, run: Runner): Promise<boolean>;
  file(name: string, place: Place): string;
  render(definition: Definition, file: string): Buffer;
  /** Where the variables go, as JSON, if its definition has no private place for them. */
  variablesFile?(file: string): string;
  hook?: Hook;
  install(name: string, file: string): Call[];
  remove(name: string): Call[];
}

/** A file that has the manager run us before each start of OpenClaw's own service. */
export interface Hook {
  /** Nothing if this user has no such service. */
  file(name: string, place: Place): string | undefined;
  render(definition: Definition): Buffer;
  /** Those that are there, also of a service that is gone. */
  installed(name: string, place: Place): string[];
  reload: Call;
}

/** Arguments of `/bin/sh`. Once Node or our script is uninstalled it succeeds, and so is not started again. */
export function whileInstalled(command: string[]): string[] {
  return ["-c", 'test -e "$1" && test -e "$2" || exit 0; exec "$@"', "sh", ...command];
}

export function homeOf({ env }: Place): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/** Under any other `HOME`, as in a test, a service would outlast its files in the real user's session. */
export function isLoginHome(place: Place): boolean {
  return homeOf(place) === userInfo().homedir;
}

/** XML has no way to write most control characters. */
export function xmlText(text: string): string {
  if (/[^\P{Cc}\t\n\r]/u.test(text)) throw new Error("a path or a variable holds a control character");
  return text.replace(/[&<>"'\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
