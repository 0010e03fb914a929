import type { Words } from "../journal/causes.ts";

/** Why something was not done, for the owner to read in either language. */
export class Refusal extends Error {
  readonly words: Words;

  constructor(en: string, zh: string, options?: ErrorOptions) {
    super(en, options);
    this.words = { en, zh };
  }
}

/** What the system or another program said stays in its own words. */
export function reasonOf(error: unknown): Words {
  const { message } = error as Error;
  return error instanceof Refusal ? error.words : { en: message, zh: message };
}
