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
  const values = Object.keys(process.env)
    .filter((name) => secrecyOf(name))
    .map((name) => process.env[name]?.trim().toWellFormed() ?? "")
    .filter((value) => value.length >= SHORTEST && !PATH.test(value));
  remembered = [
    ...new Set(values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)])),
  ];
  return remembered;
}
