import { DECODERS } from "./decoders.ts";
import { MAX_BODY_BYTES } from "./refusals.ts";

/** Gives nothing for a body that is not compressed, is damaged, or would be over the limit. */
export function decompressed(body: Buffer, encoding: unknown): Buffer | undefined {
  try {
    return DECODERS.get(encoding)?.whole(body, { maxOutputLength: MAX_BODY_BYTES });
  } catch {
    return undefined;
  }
}
