const OPENER = /^<think(?:ing)?>/;
const CLOSER = /<\/think(?:ing)?>|<final>/;
const LONGEST_TAG = "</thinking>".length;

/** Parts a reply's text into reasoning inside `<think>` tags at its start, and the answer. */
export class InlineReasoning {
  #state: "start" | "thinking" | "closed" | "answer" = "start";
  #recent = "";

  get hasAnswer(): boolean {
    return this.#state === "answer" || (this.#state === "start" && this.#recent !== "");
  }

  get isThinking(): boolean {
    return this.#state === "thinking";
  }

  /** Returns the part of `piece` that is not known to be reasoning. */
  push(piece: string): string {
    if (this.#state === "answer") return piece;
    let text = this.#recent + piece;
    this.#recent = "";
    if (this.#state === "start") {
      text = text.trimStart();
      if (!OPENER.test(text)) {
        if ("<thinking>".startsWith(text)) this.#recent = text;
        else this.#state = "answer";
        return piece;
      }
      this.#state = "thinking";
    }
    if (this.#state === "thinking") {
      const closer = CLOSER.exec(text);
      if (closer) this.#state = "closed";
      else this.#recent = text.slice(-LONGEST_TAG);
      text = closer ? text.slice(closer.index + closer[0].length) : "";
    }
    if (text.trim() !== "") this.#state = "answer";
    return text;
  }
}
