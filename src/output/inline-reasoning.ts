const OPENER = /^<think(?:ing)?>/;
const CLOSER = /<\/think(?:ing)?>|<final>/;
const LONGEST_TAG = "</thinking>".length;

/** Tells whether a reply's text holds an answer, or only reasoning inside `<think>` tags. */
export class InlineReasoning {
  #state: "start" | "thinking" | "closed" | "answer" = "start";
  #recent = "";

  get hasAnswer(): boolean {
    return this.#state === "answer" || (this.#state === "start" && this.#recent !== "");
  }

  get isThinking(): boolean {
    return this.#state === "thinking";
  }

  push(piece: string): void {
    if (this.#state === "answer") return;
    let text = this.#recent + piece;
    this.#recent = "";
    if (this.#state === "start") {
      text = text.trimStart();
      if (OPENER.test(text)) this.#state = "thinking";
      else if ("<thinking>".startsWith(text)) this.#recent = text;
      else this.#state = "answer";
    }
    if (this.#state === "thinking") {
      const closer = CLOSER.exec(text);
      if (closer) this.#state = "closed";
      else this.#recent = text.slice(-LONGEST_TAG);
      text = closer ? text.slice(closer.index + closer[0].length) : "";
    }
    if (this.#state === "closed" && text.trim() !== "") this.#state = "answer";
  }
}
