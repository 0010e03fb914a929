import { wordSet, wordsOfName } from "./word-list.ts";

const SETS_STATE =
  wordSet(`set unset reset turn toggle switch enable disable activate deactivate start stop restart reboot shutdown
  suspend pause unpause resume play mute unmute lock unlock arm disarm open close reopen scale reload refresh purge flush
  clear invalidate sync resync reindex rebuild`);
/** Beside one of these, as in `create_refresh_token`, such a word is part of a noun. */
const ADDS = wordSet("send create add post publish pay");

/** Whether the name of a tool, an endpoint or a subcommand says that it sets or refreshes a state. */
export function setsState(name: string): boolean {
  const words = wordsOfName(name.slice(0, 200));
  return words.some((word) => SETS_STATE.has(word)) && !words.some((word) => ADDS.has(word));
}
