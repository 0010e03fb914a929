import { constants, deflateRawSync, inflateRawSync } from "node:zlib";

/** Most replies end before this, and never pay for the packing. */
const PACK_AT_BYTES = 512 * 1024;
const CROWDED_PACK_AT_BYTES = 64 * 1024;

/** Bytes that are seldom needed again. A stream's frames differ in a few characters, so they pack to a few percent. */
export class KeptBytes {
  readonly #packed: Buffer[] = [];
  readonly #loose: Buffer[] = [];
  readonly #packAtBytes: number;
  #looseBytes = 0;

  constructor(isCrowded = false) {
    this.#packAtBytes = isCrowded ? CROWDED_PACK_AT_BYTES : PACK_AT_BYTES;
  }

  push(bytes: Buffer): void {
    this.#loose.push(bytes);
    this.#looseBytes += bytes.length;
    if (this.#looseBytes < this.#packAtBytes) return;
    const packed = deflateRawSync(Buffer.concat(this.#loose.splice(0)), { level: constants.Z_BEST_SPEED });
    // A copy, or zlib's whole buffer would stay.
    this.#packed.push(Buffer.from(packed));
    this.#looseBytes = 0;
  }

  takeAll(): Buffer {
    this.#looseBytes = 0;
    return Buffer.concat([...this.#packed.splice(0).map((block) => inflateRawSync(block)), ...this.#loose.splice(0)]);
  }
}
