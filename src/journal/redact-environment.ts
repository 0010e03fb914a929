import { secrecyOf } from "./redact-names.ts";

const SHORTEST = 8;
/** `GOOGLE_APPLICATION_CREDENTIALS` and its like name a file. */
const PATH = /^(?:~?\/[\w.-]+\/[\w./-]*\.\w+$|[A-Z]:\\)/;

let remembered: string[] | undefined;

/** The values of this process's secret variables, also as JSON and a URL would spell them. */
export function environmentSecrets(): string[] {
  if (remembered) return remembered;
  // Reading the environment costs more than all the patterns, and OpenClaw changes it while it runs.
  queueMicrotask(() => {
    remembered = undefined;
  });
  remembered = secretsIn(process.env);
  return remembered;
}

export function secretsIn(env: NodeJS.ProcessEnv): string[] {
  const values = Object.keys(env)
    .filter((name) => secrecyOf(name))
    .map((name) => env[name]?.trim().toWellFormed() ?? "")
    .filter((value) => value.length >= SHORTEST && !PATH.test(value));
  return [
    ...new Set(values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)])),
  ];
}
