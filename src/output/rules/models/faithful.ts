import { z } from "zod";
import { modelChoice } from "../../../config/models.ts";
import type { Words } from "../../../journal/causes.ts";
import type { ModelRule } from "../rule.ts";
import { askAndRead, asText, brief, Inconclusive, quoted } from "./ask.ts";
import { contradictionsIn } from "./contradictions.ts";
import { piecesOf } from "./pieces.ts";

const SOURCE_PIECE = 60_000;
const OUTPUT_PIECE = 20_000;
const MOST_QUESTIONS = 12;
const MOST_NAMED = 10;

const QUESTION = `List each statement in the output that contradicts the source: a changed fact, number, date or name, or a reversed meaning. Rewording, omissions and matters on which the source is silent are no contradictions.
Reply with a JSON list of strings, each of which quotes a statement and says what the source has instead. If there are none, reply with [].`;
const TOO_LONG: Words = {
  en: `the output and its source are too long to compare whole in ${MOST_QUESTIONS} requests`,
  zh: `输出和原文过长，无法在 ${MOST_QUESTIONS} 次请求内完整比对`,
};

export const faithfulToSource = z.strictObject({ type: z.string(), model: modelChoice.optional() }).transform(
  ({ type, model }): ModelRule => ({
    type,
    needsSource: true,
    async consult(value, scene, models) {
      // Silence is no contradiction, so each piece of the output can meet each piece of the source on its own.
      const [sources, outputs] = [piecesOf(scene.source ?? "", SOURCE_PIECE), piecesOf(asText(value), OUTPUT_PIECE)];
      if (sources.length * outputs.length > MOST_QUESTIONS) throw new Inconclusive(TOO_LONG);
      const found = new Set<string>();
      for (const output of outputs) {
        for (const source of sources) {
          const question = `${quoted({ source, output })}\n\n${QUESTION}`;
          const listed = await askAndRead(models, question, model, (answer) => contradictionsIn(answer, output));
          for (const statement of listed) found.add(statement);
        }
      }
      if (found.size === 0) return undefined;
      const named = [...found].slice(0, MOST_NAMED).map((statement) => brief(statement, 400));
      return { en: `contradicts the source: ${named.join("; ")}`, zh: `与原文矛盾：${named.join("；")}` };
    },
  }),
);
