import type { Words } from "../../journal/causes.ts";
import type { Install } from "../../openclaw/install.ts";

export const MB = 1024 * 1024;
const MOST_NAMED = 5;

export function sizeText(bytes: number): string {
  if (bytes >= 1024 * MB) return `${(bytes / 1024 / MB).toFixed(1)} GB`;
  return bytes >= MB ? `${Math.round(bytes / MB)} MB` : `${Math.ceil(bytes / 1024)} KB`;
}

export function listOf(items: string[]): Words {
  const [named, more] = [items.slice(0, MOST_NAMED), items.length - MOST_NAMED];
  return {
    en: named.join(", ") + (more > 0 ? ` and ${more} more` : ""),
    zh: named.join("、") + (more > 0 ? ` 等 ${items.length} 项` : ""),
  };
}

/** For the owner to paste: into a POSIX shell, or on Windows into PowerShell. */
export function commandLine(argv: string[], platform = process.platform): string {
  const quoted = (arg: string): string =>
    `'${platform === "win32" ? arg.replace(/['‘’‚‛]/g, "$&$&") : arg.replaceAll("'", "'\\''")}'`;
  return argv.map((arg) => (/^[\w+/-][\w@+=:./-]*$/.test(arg) ? arg : quoted(arg))).join(" ");
}

export function gatewayCommand({ profile }: Install, ...args: string[]): string {
  return commandLine(["openclaw", ...(profile ? ["--profile", profile] : []), "gateway", ...args]);
}

export function stopCommand(install: Install): string {
  return gatewayCommand(install, "stop");
}
