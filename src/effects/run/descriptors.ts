import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Descriptors for a command to inherit. To dispose of them closes our own copies. */
export interface Descriptors extends Disposable {
  /** A file named for the mark. */
  markFile?: number;
  /** For its stdout and its stderr. */
  pipes: { writer: number; reader: Socket }[];
}

/**
 * What Node calls a pipe is a socket, through which Linux cannot open `/dev/stdout` or `/dev/stderr`, so these are
 * FIFOs. With no temporary folder or no `mkfifo`, the command goes without.
 */
export function openDescriptors(mark?: string): Descriptors {
  const inherited = new DisposableStack();
  const descriptors: Descriptors = { pipes: [], [Symbol.dispose]: () => inherited.dispose() };
  if (process.platform !== "linux") return descriptors;
  try {
    using cleanup = new DisposableStack();
    const folder = cleanup.adopt(mkdtempSync(join(tmpdir(), "clawmend-")), (path) => rmSync(path, { recursive: true }));
    if (mark) descriptors.markFile = inherited.adopt(openSync(join(folder, mark), "w"), closeSync);
    const paths = ["stdout", "stderr"].map((name) => join(folder, name));
    execFileSync("mkfifo", paths, { stdio: "ignore", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    for (const path of paths) {
      const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      const writer = inherited.adopt(openSync(path, constants.O_WRONLY), closeSync);
      descriptors.pipes.push({ writer, reader: new Socket({ fd, writable: false }) });
    }
  } catch {
    // The variable still marks the tree, and sockets still carry the output.
  }
  return descriptors;
}
