const LONGEST = 80;
const MOST_LISTED = 30;

/** A value for a message: quoted, on one line, and short. */
export function shown(value: unknown): string {
  const json = JSON.stringify(typeof value === "string" ? value.slice(0, LONGEST + 1) : value) ?? "nothing";
  if (json.length <= LONGEST + 2) return json;
  return `${json.slice(0, LONGEST).toWellFormed()}…${typeof value === "string" ? '"' : ""}`;
}

export function listed(values: readonly unknown[]): string {
  return values.slice(0, MOST_LISTED).map(shown).join(", ") + (values.length > MOST_LISTED ? ", …" : "");
}
