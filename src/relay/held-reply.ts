import type { ReplyCheck } from "../output/reply-check.ts";
import type { Change } from "../protocols/editing/editing.ts";
import type { Protocol } from "../protocols/protocol.ts";
import { editDocument, StreamRewriter } from "../protocols/writing.ts";
import { KeptBytes } from "./kept-bytes.ts";

/** A reply's bytes on their way to the client. They pass as they are until the reply has to change. */
export class HeldReply {
  readonly #protocol: Protocol;
  readonly #check: ReplyCheck;
  #held: Buffer[] = [];
  /** Rewriting goes on from these, if it comes to that. */
  readonly #passed: KeptBytes;
  #rewriter: StreamRewriter | undefined;

  constructor(protocol: Protocol, check: ReplyCheck, isCrowded = false) {
    this.#passed = new KeptBytes(isCrowded);
    this.#protocol = protocol;
    this.#check = check;
  }

  /** Only whole frames. */
  push(bytes: Buffer): void {
    this.#held.push(bytes);
  }

  peek(): Buffer {
    const held = this.#held;
    return held.length === 1 && held[0] ? held[0] : Buffer.concat(held);
  }

  /** `takesReasoning` is asked only when there is reasoning to place. */
  take(isDocument: boolean, takesReasoning: () => boolean): Buffer {
    const [check, bytes] = [this.#check, this.peek()];
    this.#held = [];
    if (!this.#rewriter && !check.changesReply) {
      check.text.takeAsWritten();
      this.#passed.push(bytes);
      return bytes;
    }
    const change: Change = check.takeChange();
    if (change.reasoning && !takesReasoning()) change.reasoning = "";
    if (isDocument) return editDocument(this.#protocol, bytes, change);
    this.#rewriter ??= new StreamRewriter(this.#protocol, this.#passed.takeAll());
    return this.#rewriter.rewrite(bytes, change);
  }
}
