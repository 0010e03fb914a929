import { brotliDecompressSync, unzipSync, zstdDecompressSync } from "node:zlib";
import { MAX_BODY_BYTES } from "./refusals.ts";

const DECODERS = new Map<unknown, (body: Buffer, limit: { maxOutputLength: number }) => Buffer>([
  ["gzip", unzipSync],
  ["deflate", unzipSync],
  ["br", brotliDecompressSync],
  ["zstd", zstdDecompressSync],
]);

/** Gives nothing for a body that is not compressed, is damaged, or would be over the limit. */
export function decompressed(body: Buffer, encoding: unknown): Buffer | undefined {
  try {
    return DECODERS.get(encoding)?.(body, { maxOutputLength: MAX_BODY_BYTES });
  } catch {
    return undefined;
  }
}
