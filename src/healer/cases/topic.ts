import { TOPIC } from "./built-in/scope.ts";
import { termsIn } from "./terms.ts";
import { wordsOf } from "./words.ts";

const anyOf = (list: string): string => `(?:${termsIn(list).join("|").replaceAll("'", "['’]?")})`;
const NOUN = "[a-zäöüß]{3,30}";
const VERB = ` ${anyOf(TOPIC.verbs)}(?![a-z])`;
const OWNED = new RegExp(`^${anyOf(TOPIC.owners)} (${NOUN}(?: ${NOUN})?)`, "i");
const NAMED = new RegExp(
  `^(?:${anyOf(TOPIC.articles)} )?(${NOUN}(?: ${NOUN}){0,2}?)(?:${VERB}| ?(?=[\\u3400-\\u9fff]))`,
  "i",
);
const BLANKS = wordsOf(TOPIC.blanks);
const HOSTS = termsIn(TOPIC.hosts).map((host) => `${wordsOf(host).join(" ")} `);

/** No list can name every other program and thing, so one is also told by its place: first, and unknown to the library. */
export function hasForeignTopic(text: string, knows: (word: string) => boolean): boolean {
  const start = text.trimStart();
  const [, topic] = OWNED.exec(start) ?? NAMED.exec(start) ?? [];
  const isChinese = /^[\u3400-\u9fff]/.test(start);
  const words = wordsOf(topic ?? (isChinese ? start.slice(0, 10).replace(/^(?:我|家里)的?/, "") : ""));
  if (HOSTS.some((host) => `${words.join(" ")} `.startsWith(host))) return true;
  const [first] = words;
  return topic !== undefined && first !== undefined && !BLANKS.includes(first) && !knows(first);
}
