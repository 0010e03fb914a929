import { execFile } from "node:child_process";

/** Runs a program without a shell. `code` is absent if it could not be run, or took too long. */
export type Runner = (
  program: string,
  args: string[],
  timeoutMs?: number,
) => Promise<{ code?: number; stdout: string; stderr: string }>;

/** Not execa, which would take a tenth of `check`'s second to load. */
export function runnerWith(env: NodeJS.ProcessEnv): Runner {
  return (program, args, timeout = 5000) =>
    new Promise((resolve) => {
      const options = { env, timeout, killSignal: "SIGKILL", windowsHide: true, maxBuffer: 2 ** 24 } as const;
      execFile(program, args, options, (error, stdout, stderr) => {
        const code = !error ? 0 : typeof error.code === "number" ? error.code : undefined;
        resolve({ code, stdout, stderr: stderr || (code === undefined ? (error?.message ?? "") : "") });
      });
    });
}

/** For the system's own tools, whose output is parsed. */
export const runTool: Runner = runnerWith({ ...process.env, LC_ALL: "C", TZ: "UTC" });
