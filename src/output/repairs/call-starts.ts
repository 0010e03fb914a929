import { ENVELOPE, FORMS, FRAMES, GAP, JSON_FENCE, PARAMETERS } from "../markup-dialects.ts";
import { anyOf, pattern, streamPattern } from "./patterns.ts";

/** Enough of the arguments to tell a call from a sentence about its tag. */
const ARGUMENTS = pattern`\(|\[[A-Z]|(?:\r?\n${GAP})?</|${GAP}(?:"?\{|<[^/]|\]<|${JSON_FENCE})`;
const FRAMED_CALL = pattern`\{|\[${GAP}[{A-Za-z]|<[^/]|\]<|${JSON_FENCE}|[A-Za-z_][\w.:/-]{0,127}(?:=|${ARGUMENTS})`;
const PARAMETER = anyOf(PARAMETERS.map(({ opens }) => opens));
const PLAIN_ARGUMENTS = pattern`\(${GAP}(?:\w{1,64}(?: ?=|: )|[){])|${GAP}(?:\{|${PARAMETER})`;

const keyOf = (keys: string[]): RegExp => pattern`["']?${new RegExp(keys.join("|"))}["']? ?:${GAP}`;
const IGNORED_MEMBER = pattern`${keyOf(ENVELOPE.ignored)}["']?[\w.:-]{1,64}["']?,${GAP}`;
const OBJECT_START = pattern`(?:\[${GAP})?\{{1,2}${GAP}${IGNORED_MEMBER}{0,3}`;
const OBJECTS_START = pattern`${OBJECT_START}(?:${keyOf(ENVELOPE.wrappers)}${OBJECT_START}){0,2}`;
const NAME_MEMBER = pattern`${keyOf(ENVELOPE.name)}["'](?:functions\.)?(?<name>[\w.-]{1,128})["']`;

const markedHeads = FORMS.filter(({ plain }) => !plain).map(({ head }) => head);

/** An opener with nothing after it. */
export const OPENER = anyOf([...FRAMES.filter(({ before }) => !before).map(({ opens }) => opens), ...markedHeads]);

/** Begins a call wherever it stands. */
export const MARKED_START = streamPattern(
  anyOf([
    ...FRAMES.map(({ opens, before }) =>
      before ? pattern`${opens}${GAP}${before}` : pattern`${opens}(?:${GAP}${FRAMED_CALL}|\r?\n${GAP}\S)`,
    ),
    ...markedHeads.map((head) => pattern`${head}${ARGUMENTS}`),
  ]),
);

/** Begins a call where a sentence may begin, if its `name` is that of an offered tool. */
export const PLAIN_START = streamPattern(
  anyOf([
    pattern`${OBJECTS_START}(?:${NAME_MEMBER}|${keyOf(ENVELOPE.arguments)}\{)`,
    ...FORMS.filter(({ plain }) => plain).map(({ head }) => pattern`${head}${PLAIN_ARGUMENTS}`),
  ]),
);
