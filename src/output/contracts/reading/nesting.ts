import { isNumeric } from "./labels.ts";
import type { Form } from "./lines.ts";
import type { Item, Labelled } from "./parts.ts";

/** A part whose end is not yet known. */
export interface Open {
  kind: "section" | "item" | "label";
  /** A heading's level, or an indent. */
  depth: number;
  /** Where a label begins, past any list marker. */
  column: number;
  labelled?: Labelled;
  item?: Item;
  /** What follows a label that has no value in its line. `labels` are no part of its value. */
  body?: Form["kind"] | "labels";
}

/** Whether a line begins with a label, and whether that has its value in the line. */
export type Lead = "none" | "value" | "block";

const LONGEST_NAME = 50;

/** Decides where each section, list item and labelled value ends. */
export class Nesting {
  readonly open: Open[] = [];
  /** Of the last line that was not blank: where it ends, and what it says after any label. */
  last = { end: 0, words: "" };
  isAfterBlank = true;

  /** Closes all that a line is no part of. */
  enter(form: Form, lead: Lead = "none"): void {
    this.#closeFrom((block) => !this.#goesOn(block, form, lead));
  }

  /** Closes all but the sections above a heading of this level. */
  closeTo(level: number): void {
    this.#closeFrom(({ kind, depth }) => kind !== "section" || depth >= level);
  }

  /** After `## Total` or `Total:`, a bold line is the value and no heading. */
  awaitsValue(): boolean {
    const labelled = this.open.at(-1)?.labelled;
    return labelled?.isBlock === true && labelled.label.isKnown && labelled.to >= this.last.end;
  }

  /** A section that holds a name or a figure ends at the next field's label. One of prose goes on. */
  endShortSection(): void {
    const section = this.open.at(-1);
    const labelled = section?.kind === "section" && !section.body ? section.labelled : undefined;
    if (!section || !labelled?.isBlock || labelled.to >= this.last.end) return;
    if (this.last.end - labelled.to > LONGEST_NAME || runsOn(this.last.words)) return;
    labelled.end = this.last.end;
    section.body = "labels";
  }

  #closeFrom(isOver: (block: Open) => boolean): void {
    const index = this.open.findIndex(isOver);
    if (index < 0) return;
    for (const { labelled, item, body } of this.open.splice(index)) {
      if (item) item.end = item.to = this.last.end;
      if (labelled) labelled.to = Math.max(labelled.to, this.last.end);
      if (labelled?.isBlock && body !== "labels") labelled.end = labelled.to;
    }
  }

  #goesOn(block: Open, { kind, indent }: Form, lead: Lead): boolean {
    if (block.kind !== "label") return block.kind === "section" || indent > block.depth;
    const isLabelLine = kind === "text" && lead !== "none";
    // Under "- name: A", the line "  amount: 5" is the name's sibling, and "  - amount: 5" its member.
    if (indent > block.column || (indent > block.depth && !isLabelLine)) return true;
    if (block.column > block.depth || indent < block.depth || (isLabelLine && lead === "block")) return false;
    const isPlain = kind === "text" && !isLabelLine;
    if (!block.labelled?.isBlock) return isPlain && !this.isAfterBlank && runsOn(this.last.words);

    const isFirst = block.body === undefined;
    block.body ??= isLabelLine ? "labels" : kind;
    if (block.body === "labels") return isLabelLine && !this.isAfterBlank;
    if (block.body !== "text") return kind === block.body;
    return isFirst || (!isLabelLine && (!this.isAfterBlank || runsOn(this.last.words)));
  }
}

/** Whether the next line may go on with it. A number or a name stands alone. */
function runsOn(words: string): boolean {
  return words.length >= LONGEST_NAME || (!isNumeric(words) && /[.,;:!?。，；：！？、+]$/.test(words));
}
