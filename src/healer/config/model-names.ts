import { HAS_CATALOG, HAS_OWN_TRANSPORT } from "../../openclaw/routing/built-ins.ts";
import { nearest, plain, slips } from "./spelling.ts";

export interface Known {
  /** The keys of `models.providers`. */
  providers: string[];
  /** Their models, as `provider/model`. */
  configured: string[];
  /** The keys of each agent's `models`, and their aliases. */
  named: string[];
  aliases: string[];
  /** Providers from outside the config. `builtIn` is absent if OpenClaw cannot be asked. */
  discovered: string[];
  builtIn?: Record<string, string[]>;
}

export interface Verdict {
  lacks: "provider" | "model";
  /** Whether it is known not to work. A provider is sent any name, and may serve more than the config lists. */
  isCertain: boolean;
  meant: string[];
}

/** Nothing, if OpenClaw can resolve it. */
export function judgeRef(written: string, known: Known): Verdict | undefined {
  // What follows an `@` names a login.
  const [, ref = written, login = ""] = /^(.+?[^/])(@[^/]+)?$/.exec(written) ?? [];
  const verdict =
    has([...known.aliases, ...known.configured], written) || has([...known.aliases, ...known.configured], ref)
      ? undefined
      : judge(ref, known);
  return verdict && { ...verdict, meant: verdict.meant.map((name) => name + login) };
}

function judge(ref: string, known: Known): Verdict | undefined {
  const { providers, configured, named, aliases, builtIn } = known;
  const [provider, model] = split(ref);
  if (model === undefined) {
    if (has([...configured, ...named].map(idOf), ref) || ref.startsWith("openrouter:")) return undefined;
    // OpenClaw sends a name that it does not know to OpenAI, which may have it.
    const meant = [
      configured.filter((one) => plain(one) === plain(ref)),
      configured.filter((one) => split(one)[0] === ref),
      [...configured.filter((one) => isSlip(ref, idOf(one))), ...aliases.filter((one) => isSlip(ref, one))],
    ].find((group) => group.length > 0);
    const isOpenAi = /^(gpt|o\d|chatgpt|codex)/i.test(ref);
    return meant && !isOpenAi
      ? { lacks: "provider", isCertain: true, meant }
      : isOpenAi || configured.length === 0
        ? undefined
        : { lacks: "provider", isCertain: false, meant: [] };
  }

  const isBuiltIn =
    has(Object.keys(builtIn ?? {}), provider) ||
    [HAS_CATALOG, HAS_OWN_TRANSPORT].some((names) => names.test(provider.toLowerCase()));
  const own = providers.find((id) => has([id], provider));
  if (isBuiltIn || (own === undefined && has(known.discovered, provider)))
    return misspeltBuiltIn(provider, model, known);
  if (own !== undefined) {
    const listed = configured.filter((one) => split(one)[0] === own);
    if (listed.length === 0 || model === "*" || has(aliases, model) || has(named, ref)) return undefined;
    const meant = listed.filter((one) => isSlip(model, idOf(one)));
    return { lacks: "model", isCertain: meant.length > 0, meant: closest(ref, meant) };
  }

  const spelt = (id: string): string[] => {
    const listed = configured.filter((one) => split(one)[0] === id);
    const same = listed.filter((one) => has([idOf(one)], model) || isSlip(model, idOf(one)));
    return same.length > 0 ? closest(`${id}/${model}`, same) : [`${id}/${model}`];
  };
  const meant = [
    // The id of a model may hold a slash itself.
    configured.filter((one) => has([idOf(one)], ref)),
    nearest(provider, providers).flatMap(spelt),
    nearest(provider, Object.keys(builtIn ?? {})).map((id) => `${id}/${model}`),
    configured.filter((one) => has([idOf(one)], model)),
  ].find((group) => group.length > 0);
  return {
    lacks: "provider",
    isCertain: builtIn !== undefined || nearest(provider, providers).length > 0,
    meant: meant ?? [],
  };
}

/** A built-in provider has more models than its catalog, so only a swap, or one slip within a long word, counts. */
function misspeltBuiltIn(
  provider: string,
  model: string,
  { builtIn = {}, configured, named }: Known,
): Verdict | undefined {
  const catalog = [...(builtIn[provider] ?? []), ...configured.filter((one) => split(one)[0] === provider).map(idOf)];
  const partsOf = (id: string): string[] => id.toLowerCase().split(/[^a-z]+/);
  const meant = catalog.filter((id) => {
    const differing = partsOf(id).filter((part) => !partsOf(model).includes(part));
    const isSwap = [...model].sort().join() === [...id].sort().join();
    const isTelling = differing.length === 1 && (isSwap || (differing[0] as string).length >= 5);
    return isTelling && isSlip(model, id) && slips(model, id) === 1;
  });
  const isListed = has(catalog, model) || has(named, `${provider}/${model}`);
  return meant.length === 0 || isListed
    ? undefined
    : { lacks: "model", isCertain: true, meant: [...new Set(meant)].map((id) => `${provider}/${id}`) };
}

/** Other digits, another short word as in `gpt-4o`, or a last x as in `glm-4-flashx`, make another model. */
function isSlip(written: string, id: string): boolean {
  const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z]+/g) ?? [];
  if (written.replace(/\D/g, "") !== id.replace(/\D/g, "") || slips(written, id) === Infinity) return false;
  const [a, b] = [wordsOf(written), wordsOf(id)];
  const isSameWord = (word: string, other = ""): boolean =>
    slips(word, other) < Infinity && word !== `${other}x` && other !== `${word}x`;
  return plain(written) === plain(id) || (a.length === b.length && a.every((word, at) => isSameWord(word, b[at])));
}

function closest(ref: string, candidates: string[]): string[] {
  const near = nearest(ref, candidates);
  return near.length > 0 ? near : candidates;
}

function split(ref: string): [string, string | undefined] {
  const slash = ref.indexOf("/");
  return slash > 0 ? [ref.slice(0, slash).trim(), ref.slice(slash + 1).trim()] : [ref, undefined];
}

const idOf = (ref: string): string => split(ref)[1] ?? ref;
const has = (names: string[], name: string): boolean => names.some((one) => one.toLowerCase() === name.toLowerCase());
