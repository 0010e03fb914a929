import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { z } from "zod";
import type { Words } from "../../../journal/causes.ts";
import type { PlainRule } from "../rule.ts";
import { oneOrMore, word } from "./options.ts";
import { listed, shown } from "./shown.ts";
import { bulletsIn, textsIn } from "./texts.ts";

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;
const SEPARATORS = sep === "/" ? /\// : /[\\/]/;
/** What a shell or a tool would expand, we cannot know to what: `$HOME`, `%TEMP%`, `~bob`, `@/x`, `file://`. */
const UNKNOWABLE = /\0|\$[{(A-Za-z_]|%\w+%|^~[^/\\$]|^@|^[a-z][\w+.-]+:\/\//i;
const FOREIGN_ROOT = /^(?:[a-z]:[\\/]|\\\\)/i;
/** Where the next path begins in `/a/x, /etc/passwd`. */
const NEXT_PATH = /[\r\n]|[\s,;，；、][`"']?(?=[/~]|\.\.)/;

const expanded = (path: string): string => path.replace(/^~(?=[/\\]|$)/, homedir);
const absolutePath = word.refine((path) => isAbsolute(expanded(path)), "expected a path that begins with / or ~/");

export const pathWithin = z
  .strictObject({ type: z.string(), folder: oneOrMore(absolutePath), base: absolutePath.optional() })
  .transform(({ type, folder: folders, base }): PlainRule => {
    const inside = { en: `a path inside ${listed(folders)}`, zh: `${listed(folders)} 之内的路径` };

    function objectionTo(written: string, roots: string[]): Words | undefined {
      const path = expanded(written);
      const isPlain = path !== "" && path.length <= LONGEST_PATH && !UNKNOWABLE.test(written);
      const found = shown(written);
      if (!isPlain || (!isAbsolute(path) && (base === undefined || FOREIGN_ROOT.test(path)))) {
        return {
          en: `${found} is no plain, absolute path; expected ${inside.en}, written in full`,
          zh: `${found} 不是明确的绝对路径；应完整写出 ${inside.zh}`,
        };
      }
      const full = isAbsolute(path) ? path : `${expanded(base ?? "")}${sep}${path}`;
      // The system takes `..` after a link, and most tools take it before. Both readings must stay inside.
      const targets = full.includes("..") ? [followed(full), followed(resolve(full))] : [followed(full)];
      const outside = targets.findIndex((target) => !roots.some((root) => target && contains(root, target)));
      if (outside < 0) return undefined;
      const target = targets[outside];
      const [en, zh] =
        target && target !== written
          ? [` leads to ${shown(target)}, which`, ` 实际指向 ${shown(target)}，`]
          : ["", " "];
      return {
        en: `${found}${en} is outside; expected ${inside.en}`,
        zh: `${found}${zh}超出了允许范围；应为 ${inside.zh}`,
      };
    }

    return {
      type,
      check(value) {
        const roots = folders.flatMap((folder) => followed(expanded(folder)) ?? []);
        const texts = textsIn(value).flatMap(
          (text) => bulletsIn(text)?.map((item) => item.replace(/^`(.*)`$/, "$1")) ?? text,
        );
        for (const text of new Set(texts)) {
          const pieces = text
            .split(NEXT_PATH)
            .map((piece) => piece.replace(/^`|[`,;\s]$/g, ""))
            .filter(Boolean);
          // Split or not, it is unknown how the reader will take it.
          for (const path of pieces.length > 1 ? new Set(/[\r\n`]/.test(text) ? pieces : [...pieces, text]) : [text]) {
            const objection = objectionTo(path, roots);
            if (objection) return objection;
          }
        }
        return undefined;
      },
    };
  });

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Like `realpath`, but the path need not exist, nor a link's target. Undefined if links go round in a circle. */
function followed(path: string): string | undefined {
  try {
    // An exception costs more than the look-up.
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It has just been removed.
  }
  const stepsOf = (written: string): string[] => written.slice(parse(written).root.length).split(SEPARATORS).reverse();
  const steps = stepsOf(path);
  let current = parse(path).root;
  const missing: string[] = [];
  let links = 0;
  for (let step = steps.pop(); step !== undefined; step = steps.pop()) {
    // Nothing lies below a missing folder, so only the way back up counts.
    if (missing.length > 0) {
      if (step === "..") missing.pop();
      else if (step !== "" && step !== ".") missing.push(step);
      continue;
    }
    const next = step === ".." ? dirname(current) : join(current, step);
    const entry = entryAt(next);
    if (!entry) missing.push(step);
    else if (entry.target === undefined) current = next;
    else if (++links > MOST_LINKS) return undefined;
    else {
      if (isAbsolute(entry.target)) current = parse(entry.target).root;
      steps.push(...stepsOf(entry.target));
    }
  }
  return join(current, missing.join(sep));
}

/** With its target, if it is a link. */
function entryAt(path: string): { target?: string } | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isSymbolicLink() ? { target: readlinkSync(path) } : {});
  } catch {
    return undefined;
  }
}
