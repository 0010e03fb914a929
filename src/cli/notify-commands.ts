import type { Command } from "commander";

export function addNotifyCommands(_program: Command): void {}
