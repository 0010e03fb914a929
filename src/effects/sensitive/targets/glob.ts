import { type Disk, isMisread, literal, type Site } from "./disk.ts";

const PIECE = /\\([\s\S])|([?*+@!])\(([^()]*)\)|\[([!^]?)(\]?(?:\[:\w+:\]|[^\]])*)\]|(\*+)|([\s\S])/gu;
const CLASSES: Record<string, string> = {
  digit: "0-9",
  alpha: "\\p{L}",
  alnum: "\\p{L}0-9",
  upper: "\\p{Lu}",
  lower: "\\p{Ll}",
  space: "\\s",
};

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]()]/g, "\\$&");
}

export function unescapeGlob(pattern: string): string {
  return pattern.replace(/\\([\s\S])/g, "$1");
}

export function isGlob(pattern: string): boolean {
  return /[*?]|\[.+\]|[+@!]\(/.test(pattern.replace(/\\[\s\S]/g, "x"));
}

/** A shell pattern for a whole text, in which `*` matches a slash too. */
export function globMatcher(pattern: string, ignoresCase = false): RegExp {
  return new RegExp(`^${sourceOf(pattern)}$`, ignoresCase ? "isu" : "su");
}

function sourceOf(pattern: string): string {
  let source = "";
  for (const match of pattern.matchAll(PIECE)) {
    const [whole, escaped, operator, options = "", negated, members, stars, plain] = match;
    if (operator) {
      const group = `(?:${options.split("|").map(sourceOf).join("|")})`;
      const rest = () => sourceOf(pattern.slice(match.index + whole.length));
      source += operator === "!" ? `(?!${group}${rest()}$).*` : group + operator.replace("@", "");
    } else if (members !== undefined) source += `[${negated ? "^" : ""}${classOf(members)}]`;
    else if (stars) source += ".*";
    else source += plain === "?" ? "." : RegExp.escape(escaped ?? plain ?? "");
  }
  return source;
}

function classOf(members: string): string {
  return members.replace(/\[:(\w+):\]|(.)-(.)|./gsu, (whole, name, from, to) => {
    if (name) return CLASSES[name] ?? "\\s\\S";
    if (from === undefined) return codeOf(whole);
    return from <= to ? `${codeOf(from)}-${codeOf(to)}` : "";
  });
}

function codeOf(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

export interface GlobOptions {
  /** A wildcard matches a leading dot. */
  hidden?: boolean;
  ignoresCase?: boolean;
}

/** The paths that match, spelt as the pattern spells them. Undefined if its folder is not ours to read. */
export function expandGlob(disk: Disk, site: Site, pattern: string, options: GlobOptions = {}): string[] | undefined {
  const at = (path: string): string => disk.locate(site, literal(path || ".")) ?? "";
  if (!at(unescapeGlob(pattern))) return undefined;
  const shows = (name: string): boolean => options.hidden === true || !name.startsWith(".");
  const below = (folder: string): string[] => [
    folder,
    ...disk
      .list(at(folder))
      .flatMap((one) => (one.isDirectory() && shows(one.name) ? below(`${folder}${one.name}/`) : [])),
  ];

  const segments = pattern.replace(/(^|\/)\*\*$/, "$1**/*").split("/");
  let paths = [""];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (segment === "**") paths = paths.flatMap(below);
    else if (!isGlob(segment)) paths = paths.map((path) => path + unescapeGlob(segment) + slash);
    else {
      const matcher = globMatcher(segment, options.ignoresCase);
      const matches = (name: string): boolean => (segment.startsWith(".") || shows(name)) && matcher.test(name);
      paths = paths.flatMap((path) =>
        disk.names(at(path)).flatMap((name) => (matches(name) ? path + name + slash : [])),
      );
    }
  }
  return paths.filter((path) => path !== "" && (isMisread(path) || disk.stat(at(path)))).sort();
}
