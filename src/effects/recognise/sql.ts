/** Comments and quoted text. Each may run to the end, so that an unclosed one is not searched for again. */
const NOT_CODE = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?/g;
const CHANGING =
  /^(?:insert|update|delete|merge|replace|upsert|create|alter|drop|truncate|grant|revoke|call|rename)\b(?! temp)/i;

export function changesData(sql: string): boolean {
  return sql
    .replace(NOT_CODE, " ")
    .split(";")
    .map((statement) => statement.trim())
    .some(
      (statement) =>
        CHANGING.test(statement) ||
        (/^with\b/i.test(statement) && /\b(?:insert|delete|(?<!for )update)\s/i.test(statement)),
    );
}
