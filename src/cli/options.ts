import { InvalidArgumentError } from "commander";
import { DURATION_HINT, parseDurationMs } from "../config/duration.ts";
import { UsageError } from "../config/usage-error.ts";

export function durationOption(text: string): number {
  const value = parseDurationMs(text);
  if (!value) throw new InvalidArgumentError(DURATION_HINT);
  return value;
}

/** Unlike a timeout, it may be 0. */
export function delayOption(text: string): number {
  const value = parseDurationMs(text);
  if (value === undefined) throw new InvalidArgumentError(DURATION_HINT);
  return value;
}

export function integerOption(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`expected a whole number from ${least} to ${most}`);
  };
}

export const countOption: (text: string) => number = integerOption(1, 1_000_000);

export function repeatedOption(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** An item is shown as `#3`, and a Chinese keyboard types that in full width. */
export function itemArgument(text: string): number {
  const [, digits] = /^#?(\d{1,15})$/.exec(text.normalize("NFKC").trim()) ?? [];
  if (!digits) throw new InvalidArgumentError("expected an item's number, as `clawmend review list` shows it");
  return Number(digits);
}

/** The errors do not repeat the URL, which may hold a secret. */
export function upstreamOption(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(
      "--upstream needs a URL that begins with http:// or https://, such as https://api.openai.com/v1",
    );
  }
  if (url.username || url.password) {
    throw new UsageError("--upstream takes no user name or password: the relay passes on the client's own credential");
  }
  return url;
}
