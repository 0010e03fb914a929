import { redactWith } from "../../journal/redact.ts";

const PLAIN = /^[\w@%+=:,./-]*$/;
const NAME = /^[\w-]+=/;

/** A command for people to read, with no secrets. No shell is ever given it. */
export function summaryOf(command: readonly string[], env: NodeJS.ProcessEnv): string {
  // Quoting would hide a secret inside a word, as in `sh -c`; the line then shows those that a flag or a name marks.
  const words = command.map((word) => {
    const [name = ""] = NAME.exec(word) ?? [];
    const value = redactWith(env, word.slice(name.length));
    return word && PLAIN.test(value) ? name + value : name + quoted(value);
  });
  return redactWith(env, words.join(" "));
}

/** In one piece, so that redaction finds a value's end. */
function quoted(text: string): string {
  return text.includes("'") ? `"${text.replace(/["\\$`]/g, "\\$&")}"` : `'${text}'`;
}
