import type { Words } from "../../../journal/causes.ts";
import { reveal } from "../format.ts";
import { say } from "../state/preferences.ts";

/** A sentence, with what stands between backticks as code. */
export function Prose({ words }: { words: Words }) {
  const pieces = reveal(say(words)).split(/`([^`]+)`/);
  return <>{pieces.map((piece, place) => (place % 2 ? <code key={place}>{piece}</code> : piece))}</>;
}
