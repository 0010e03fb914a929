import type { ModelChoice } from "../../config/models.ts";
import { outputsIn } from "../../output/contracts/binding.ts";
import type { Contract } from "../../output/contracts/contract.ts";
import type { Models } from "../../output/rules/rule.ts";
import { questionRequest } from "../../protocols/asking.ts";
import type { JsonObject } from "../../protocols/json.ts";
import type { Reply } from "../../protocols/reply.ts";
import { askAside } from "../aside.ts";
import { embed } from "../embed.ts";
import { errandTo, type Place, placeOf, placeOfTurn, usable } from "../fallbacks/places.ts";
import { Turn } from "../turn.ts";

/** The models that may be consulted about an output of this turn. */
export function modelsOf(turn: Turn, contract: Contract): Models {
  const { relay, first, client } = turn;
  const { embeddings } = relay.config().output;
  const find = (choice: ModelChoice | undefined): Place =>
    choice ? usable(placeOf(choice, first)) : placeOfTurn(turn);
  const send = (place: Place, body: JsonObject): Promise<Reply> =>
    askAside(new Turn(relay, errandTo(place, body), client, first));

  return {
    async ask(prompt, choice) {
      const place = find(choice);
      const like =
        place.target === first.target && place.protocol === first.request.protocol ? first.request.body : undefined;
      return {
        model: place.ref,
        text: (await send(place, questionRequest(place.protocol, place.model, prompt, like))).text,
      };
    },
    async again(choice) {
      const place = find(choice);
      if (first.request.writesRemotely) throw new Error("the request may write, so it is not sent twice");
      if (place.protocol !== first.request.protocol) throw new Error(`${place.ref} speaks another protocol`);
      const [output] = outputsIn(contract, await send(place, { ...first.request.body, model: place.model }));
      if (!output) throw new Error(`${place.ref} gave no second output`);
      return { model: place.ref, text: output.text };
    },
    embed: embeddings && ((texts) => embedOrTell(turn, embeddings, texts)),
  };
}

/** Without embeddings the score is most often higher, so a valid output would give no sign of it. */
async function embedOrTell(turn: Turn, choice: ModelChoice, texts: string[]): Promise<number[][]> {
  const place = placeOf(choice, turn.first);
  try {
    return await embed(turn.relay.send, choice, usable(place), texts);
  } catch (error) {
    turn.record("ask", turn.attempts, undefined, { code: place.problem?.code ?? "embeddings_failed", to: place.ref });
    throw error;
  }
}
