import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";

/** The whole lines among a file's last bytes. Empty if it cannot be read. */
export function readTail(file: string, bytes: number): string {
  let descriptor: number | undefined;
  try {
    // A log may be a named pipe, which would never open.
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.alloc(Math.min(size, bytes));
    const length = readSync(descriptor, buffer, { position: size - buffer.length });
    return buffer.toString("utf8", size > bytes ? buffer.indexOf("\n") + 1 : 0, length);
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
