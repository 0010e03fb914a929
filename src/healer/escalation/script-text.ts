/** One command for a double click to run. Every part but `comment` and `pause` may hold any character. */
export interface Launch {
  comment: string;
  env: Record<string, string>;
  command: string[];
  /** Shown before the window closes. */
  pause: string;
}

/** Some file managers run a script with no terminal, where nobody could answer its question. */
const OPEN_TERMINAL = `if [ ! -t 0 ] && [ -c /dev/stdin ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ $# = 0 ]; then
  for terminal in x-terminal-emulator konsole xterm; do
    command -v $terminal >/dev/null && exec $terminal -e /bin/sh "$0" again
  done
fi`;

export function shellScript({ comment, env, command, pause }: Launch): string {
  const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  // A desktop's PATH often lacks what the owner's shell adds, such as nvm's npm.
  const exports = Object.entries(env).map(
    ([name, value]) => `export ${name}=${quoted(value)}${name === "PATH" ? `"\${PATH:+:$PATH}"` : ""}`,
  );
  return [
    "#!/bin/sh",
    `# ${comment}`,
    OPEN_TERMINAL,
    ...exports,
    command.map(quoted).join(" "),
    "status=$?",
    `[ -t 0 ] && printf %s ${quoted(pause)} && read -r _`,
    "exit $status\n",
  ].join("\n");
}

/** Nothing if a part holds what cmd cannot quote, which no Windows path does. */
export function batchScript({ comment, env, command }: Launch): string | undefined {
  const { PATH: _sameForAllOnWindows, ...variables } = env;
  if ([...Object.values(variables), ...command].some((text) => /["\p{Cc}]/u.test(text))) return undefined;
  // Within quotes, and without delayed expansion, only `%` is special.
  const quoted = (text: string): string => `"${text.replaceAll("%", "%%")}"`;
  return [
    "@echo off",
    // cmd decodes each line as it comes to it, so all before this one is ASCII, with no byte order mark.
    "chcp 65001 >nul",
    "setlocal DisableDelayedExpansion",
    `rem ${comment}`,
    ...Object.entries(variables).map(([name, value]) => `set ${quoted(`${name}=${value}`)}`),
    // On one line, since the command may remove this file.
    `${command.map(quoted).join(" ")} & pause & exit /b\r\n`,
  ].join("\r\n");
}
