import {
  EMPTY_FRAME,
  ENVELOPE,
  FORMS,
  FRAMES,
  GAP,
  JSON_FENCE,
  NAME_AS_TAG,
  PARAMETERS,
  WRAPPER_TAG,
} from "../markup-dialects.ts";
import { anyOf, pattern, streamPattern } from "./patterns.ts";

/** Enough of the arguments to tell a call from a sentence about its tag. */
const ARGUMENTS = pattern`\(|\[[A-Z]|(?:\r?\n${GAP})?</|${GAP}(?:"?\{|<[^/]|\]<|${JSON_FENCE})`;
const FRAMED_CALL = pattern`\{|\[${GAP}[{A-Za-z]|<[^/]|\]<|${JSON_FENCE}|[A-Za-z_][\w.:/-]{0,127}(?:=|${ARGUMENTS}|\s[\w-]{1,64}</arg_key>)`;
const PARAMETER = anyOf(PARAMETERS.filter(({ untagged }) => !untagged).map(({ opens }) => opens));
const PLAIN_ARGUMENTS = pattern`\(${GAP}(?:\w{1,64}(?: ?=|: )|[){])|${GAP}(?:\{|${PARAMETER})`;

const keyOf = (keys: string[]): RegExp => pattern`["']?${new RegExp(keys.join("|"))}["']? ?:${GAP}`;
const IGNORED_MEMBER = pattern`${keyOf(ENVELOPE.ignored)}["']?[\w.:-]{1,64}["']?,${GAP}`;
const OBJECT_START = pattern`(?:\[${GAP})?\{{1,2}${GAP}${IGNORED_MEMBER}{0,3}`;
const OBJECTS_START = pattern`${OBJECT_START}(?:${keyOf(ENVELOPE.wrappers)}${OBJECT_START}){0,2}`;
const NAME_MEMBER = pattern`${keyOf(ENVELOPE.name)}["'](?:functions\.)?(?<name>[\w.-]{1,128})["']`;

const JSON_CALL = pattern`${OBJECTS_START}(?:${NAME_MEMBER}|${keyOf(ENVELOPE.arguments)}\{)`;

// What follows is written once for all the rows: the time to compile a pattern grows faster than its length.
const FRAME = anyOf(FRAMES.filter(({ before }) => !before).map(({ opens }) => opens));
const MARKED_HEAD = anyOf(FORMS.filter(({ plain }) => !plain).map(({ head }) => head));
const PLAIN_HEAD = anyOf(FORMS.filter(({ plain }) => plain).map(({ head }) => head));

/** An opener with nothing after it. */
export const OPENER = anyOf([FRAME, MARKED_HEAD]);

/** Begins a call wherever it stands. */
export const MARKED_START = streamPattern(
  anyOf([
    pattern`${FRAME}(?:${GAP}${FRAMED_CALL}|\r?\n${GAP}\S)`,
    ...FRAMES.flatMap(({ opens, before }) => (before ? pattern`${opens}${GAP}${before}` : [])),
    pattern`${MARKED_HEAD}${ARGUMENTS}`,
  ]),
);

/** Begins a call where a sentence may begin, if its `name` is that of an offered tool. */
export const PLAIN_START = streamPattern(
  anyOf([JSON_CALL, pattern`${PLAIN_HEAD}${PLAIN_ARGUMENTS}`, EMPTY_FRAME, pattern`${NAME_AS_TAG}${GAP}<\w`]),
);

/** The same, but only where the reply begins. */
export const FENCED_START = streamPattern(pattern`(?:${/`{3}(?:json|JSON)?/}|${WRAPPER_TAG})${GAP}${JSON_CALL}`);
