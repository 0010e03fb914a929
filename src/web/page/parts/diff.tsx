import type { DiffLine } from "../../contract.ts";
import { reveal } from "../format.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";

export function Diff({ lines }: { lines: DiffLine[] }) {
  return (
    <div class="lines">
      {lines.map(({ kind, text }, place) => (
        <div key={place} class={`line ${kind}`}>
          {(kind === "added" || kind === "removed") && <span class="unseen">{say(W[kind])} </span>}
          {reveal(text)}
        </div>
      ))}
    </div>
  );
}
