import { basename, dirname } from "node:path";
import { followCall } from "./calls.ts";
import { anywhereBelow, builtIn, elementOf, memberOf } from "./library.ts";
import { Tokens } from "./tokens.ts";
import { combine, concatenate, joinFromRoot, type Program, type Texts, unknown, unnamed, type Value } from "./value.ts";

// Python, JavaScript and their like are read just far enough to tell which paths reach a call that deletes.

interface Reading {
  source: string;
  tokens: Tokens;
  program: Program;
  variables: Map<string, Value>;
}

export function followSource(source: string, program: Program, variables = new Map<string, Value>()): Texts {
  const reading = { source, tokens: new Tokens(source, program.language), program, variables };
  const values: Value[] = [];
  while (reading.tokens.hasMore) values.push(...sequence(reading));
  return values.length === 1 ? values[0]?.texts : undefined;
}

/** What stands between commas, up to a closing bracket. Anything but one plain expression is unknown. */
function sequence(reading: Reading): Value[] {
  const { tokens } = reading;
  const items: Value[][] = [[]];
  while (tokens.hasMore && !tokens.take(")", "]", "}")) {
    if (tokens.take(",")) items.push([]);
    else if (!tokens.take("\n")) items.at(-1)?.push(statement(reading));
  }
  return items.flatMap((item) => (item.length > 1 ? unknown(namesOf(item)) : item));
}

function statement(reading: Reading): Value {
  const { tokens, variables } = reading;
  reading.program.disk.step();
  const [before, name, next] = [tokens.peek(-1), tokens.peek(), tokens.peek(1)];
  if (next === "=" && !/^[(,.]$/.test(before)) return binding(reading, { isAssignment: true });
  if (/^(in|of)$/.test(next) && /^(for|const|let|var)$/.test(before)) return binding(reading, { isAssignment: false });
  if (name === "for" && tokens.ahead(11).slice(6).join("") === "inos.walk(") return walk(reading);
  if (next === "+=") variables.set(name, unknown(name));
  if (tokens.take("def", "function")) {
    while (tokens.hasMore && !tokens.take(")")) variables.delete(tokens.next());
    return unknown(name);
  }
  const value = expression(reading);
  if (tokens.take("as")) variables.set(tokens.next(), value);
  return value;
}

/** `name = …`, or a loop's `name in …`. */
function binding(reading: Reading, { isAssignment }: { isAssignment: boolean }): Value {
  const { tokens, variables } = reading;
  const name = tokens.peek();
  tokens.at += 2;
  const value = expression(reading);
  const isPlain = !isAssignment || /^([\n;,)}]|)$/.test(tokens.peek());
  // Either of two assignments may be the one that ran.
  const earlier = isAssignment && variables.has(name) ? variables.get(name)?.texts : [];
  variables.set(name, {
    ...value,
    texts: isPlain && earlier && value.texts ? [...earlier, ...value.texts] : undefined,
  });
  return unknown(name);
}

/** In `for folder, _, names in os.walk(top)`, any name may go with any folder. */
function walk(reading: Reading): Value {
  const { tokens, variables } = reading;
  const [, folder = "", , inner = "", , names = ""] = tokens.ahead(6);
  tokens.at += 11;
  const [top] = sequence(reading);
  const paths = anywhereBelow(reading.program, top?.texts, ["*"]);
  const each = (part: (path: string) => string): Value => unnamed(paths && [...new Set(paths.map((one) => part(one)))]);
  variables.set(folder, each(dirname));
  for (const name of [inner, names]) variables.set(name, each(basename));
  return unknown();
}

function expression(reading: Reading): Value {
  const { tokens } = reading;
  let value = chain(reading);
  for (let sign = tokens.peek(); tokens.take("+", "/"); sign = tokens.peek()) {
    value = unnamed(combine([value.texts, chain(reading).texts], sign === "+" ? concatenate : joinFromRoot));
  }
  return value;
}

/** A value, and the members, elements and calls that follow it. */
function chain(reading: Reading): Value {
  const { source, tokens, program, variables } = reading;
  tokens.take("await", "new");
  let value = primary(reading);
  for (let receiver: Value | undefined; ; ) {
    const { name } = value;
    if (tokens.peek() === "\n" && tokens.peek(1) === ".") tokens.next();
    if (tokens.take(".", "::")) [receiver, value] = [value, memberOf(program, value, tokens.next())];
    else if (tokens.take("[")) value = elementOf(program, value, sequence(reading));
    else if (tokens.take("(")) {
      const parameter = tokens.ahead(4).find((token) => !/^(\(|async|function)$/.test(token));
      if (receiver && parameter && /\.(forEach|map)$/.test(name)) variables.set(parameter, receiver);
      value = followCall(program, source, { name, receiver, args: sequence(reading) });
    } else if (isCallWithoutBrackets(reading, name)) {
      return followCall(program, source, { name, args: [expression(reading)] });
    } else return value;
  }
}

function isCallWithoutBrackets({ program, tokens }: Reading, name: string): boolean {
  return (
    /^(perl|ruby)$/.test(program.language) &&
    /^(unlink|glob|rmtree|FileUtils\.\w+)$/.test(name) &&
    /^[\w"'$@<]/.test(tokens.peek())
  );
}

function primary(reading: Reading): Value {
  const { tokens, program, variables } = reading;
  if (/^[)\]},]$/.test(tokens.peek())) return unknown();
  const token = tokens.next();
  if (/^[([{]$/.test(token)) {
    const items = sequence(reading);
    const isKnown = token !== "{" && items.every((item) => item.texts);
    return { name: namesOf(items), texts: isKnown ? items.flatMap((item) => item.texts ?? []) : undefined, items };
  }
  if (token.length > 1 && /["'`]$/.test(token)) return unnamed(string(reading, token));
  return builtIn(program, token) ?? comprehended(reading, token) ?? variables.get(token) ?? unknown(token);
}

/** In `[os.remove(f) for f in …]` the name is used before it is bound. */
function comprehended(reading: Reading, name: string): Value | undefined {
  const { tokens } = reading;
  const ahead = tokens.ahead(12);
  const bound = ahead.findIndex(
    (token, index) =>
      token === "for" && ahead[index - 1] === ")" && ahead[index + 1] === name && ahead[index + 2] === "in",
  );
  if (bound < 0) return undefined;
  const back = tokens.at;
  tokens.at += bound + 3;
  const value = expression(reading);
  tokens.at = back;
  return value;
}

function string({ program, variables }: Reading, token: string): Texts {
  const [, prefix = "", mark, body = ""] = /^(\w*)("""|'''|["'`])(.*)\2$/s.exec(token) ?? [];
  const text = /r/i.test(prefix) ? body : body.replace(/\\(["'`\\])/g, "$1");
  if (mark !== "`" && !/f/i.test(prefix)) {
    const mayInterpolate = !program.isExact || (mark === '"' && !/^(python|javascript)$/.test(program.language));
    return mayInterpolate && /\$|#\{/.test(text) ? undefined : [text];
  }
  const pieces = text.split(mark === "`" ? /\$\{([^}]*)\}/ : /\{([^}]*)\}/);
  return combine(
    pieces.map((piece, index) => (index % 2 === 0 ? [piece] : followSource(piece, program, variables))),
    concatenate,
  );
}

function namesOf(values: readonly Value[]): string {
  return values.map(({ name }) => name).join(" ");
}
