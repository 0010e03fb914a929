import type { Transform } from "node:stream";
import * as zlib from "node:zlib";

interface Decoder {
  whole(body: Buffer, limit: { maxOutputLength: number }): Buffer;
  stream(): Transform;
}

/** By `content-encoding`. */
export const DECODERS = new Map<unknown, Decoder>([
  ["gzip", { whole: zlib.unzipSync, stream: zlib.createUnzip }],
  ["deflate", { whole: zlib.unzipSync, stream: zlib.createUnzip }],
  ["br", { whole: zlib.brotliDecompressSync, stream: zlib.createBrotliDecompress }],
  ["zstd", { whole: zlib.zstdDecompressSync, stream: zlib.createZstdDecompress }],
]);
