/** For the owner to paste: into a POSIX shell, or on Windows into PowerShell. */
export function commandLine(argv: string[], platform = process.platform): string {
  const quoted = (arg: string): string =>
    `'${platform === "win32" ? arg.replace(/['‘’‚‛]/g, "$&$&") : arg.replaceAll("'", "'\\''")}'`;
  return argv.map((arg) => (/^[\w+/-][\w@+=:./-]*$/.test(arg) ? arg : quoted(arg))).join(" ");
}
