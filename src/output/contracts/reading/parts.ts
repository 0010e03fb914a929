import type { Label } from "./labels.ts";
import type { Span } from "./node.ts";

/** A piece of a text that others may lie in. Its span is that of its value. */
export interface Part extends Span {
  /** Where it begins, with its label or its marker. */
  at: number;
  /** Where all that belongs to it ends. */
  to: number;
}

export interface Labelled extends Part {
  label: Label;
  /** Of a field's places, only those of the lowest rank count. */
  rank: number;
  /** It is the `name` of `customer.name`, and so not the output's own `name`. */
  isOwned: boolean;
  /** Its value is what follows its line. */
  isBlock: boolean;
  /** Where the row or list item begins that it is a member of. */
  record: number | undefined;
}

/** A list item, a table's row or a heading's section. */
export interface Item extends Part {
  isSection: boolean;
}

/** Both in the order of the text. */
export interface Outline {
  labelled: Labelled[];
  items: Item[];
}

/** `minor`: a column's cell, or a label inside a sentence. */
export const RANK = { plain: 0, minor: 1, title: 50, code: 100 };
