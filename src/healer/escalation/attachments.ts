import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { attempt } from "../../openclaw/attempt.ts";
import { readTail } from "../../system/tail.ts";
import type { Scrub } from "./secrets.ts";

const MOST_FILES = 4;
/** Anthropic takes 5 MB, in base64. */
const LARGEST_IMAGE = 3_750_000;
const MOST_TEXT_BYTES = 64_000;

const IMAGE_STARTS = { png: /^\x89PNG/, jpg: /^\xff\xd8\xff/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s };

export interface Attachments {
  /** By a name of ours, since it goes into a prompt and a command line. */
  images: Record<string, Buffer>;
  texts: { name: string; lines: string[] }[];
  /** Unreadable, too large, too many, or neither image nor text. */
  leftOut: string[];
}

export function readAttachments(files: readonly string[], scrub: Scrub): Attachments {
  const read: Attachments = { images: {}, texts: [], leftOut: [] };
  for (const [index, file] of files.entries()) {
    const name = scrub(basename(file));
    const stats = index < MOST_FILES ? attempt(() => statSync(file)) : undefined;
    const bytes = stats?.isFile() && stats.size <= LARGEST_IMAGE ? attempt(() => readFileSync(file)) : undefined;
    const [kind] =
      Object.entries(IMAGE_STARTS).find(([, start]) => start.test(bytes?.toString("latin1", 0, 12) ?? "")) ?? [];
    const text = stats && !kind ? readTail(file, MOST_TEXT_BYTES) : undefined;
    if (bytes && kind) read.images[`attachment-${index + 1}.${kind}`] = bytes;
    else if (text && !text.includes("\0")) read.texts.push({ name, lines: scrub(text).split(/\r?\n/) });
    else read.leftOut.push(name);
  }
  return read;
}
