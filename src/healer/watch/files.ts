import { hash } from "node:crypto";
import { lstatSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { configPath } from "../../config/load.ts";
import { attempt } from "../../openclaw/attempt.ts";
import { loadDocument } from "../../openclaw/config/document.ts";
import { environmentFiles } from "../../openclaw/environment.ts";
import { findPackage } from "../../openclaw/package.ts";
import type { Ward } from "../patient.ts";

/** The files whose change may break the gateway, or let it start at last. */
export interface Files {
  /** Since the last call. */
  haveChanged(): boolean;
  /** Of what they hold now. */
  digest(): string;
  /** Since the config was last saved. */
  ageMs(): number;
  isOpenInEditor(): boolean;
}

/** It polls: a file watcher loses a file that is replaced, and sees nothing on a network share. */
export function followFiles({ home, install, env }: Ward): Files {
  const { configFile } = install;
  let configs = [configFile];
  let others: string[] = [];

  function list(): void {
    try {
      const root = findPackage(home, env)?.root;
      others = [...environmentFiles(install), configPath(home), ...(root ? [join(root, "package.json")] : [])];
      configs = [...loadDocument(configFile).texts.keys()];
    } catch {
      // While the config is broken, the files that it last included are still the ones to follow.
    }
  }
  const stampAll = (): string => [...configs, ...others].map(stampOf).join();

  list();
  let stamp = stampAll();
  return {
    haveChanged() {
      if (stampAll() === stamp) return false;
      list();
      stamp = stampAll();
      return true;
    },
    digest: () => [...configs, ...others].map((file) => attempt(() => hash("sha256", readFileSync(file)))).join(),
    ageMs: () => Math.abs(Date.now() - Math.max(...configs.map((file) => attempt(() => statSync(file).mtimeMs) ?? 0))),
    isOpenInEditor: () => configs.flatMap(editorMarks).some(exists),
  };
}

function stampOf(file: string): string {
  const stats = attempt(() => statSync(file, { throwIfNoEntry: false }));
  return `${stats?.ino} ${stats?.mtimeMs} ${stats?.size} ${stats?.mode} ${stats?.uid}`;
}

/** Those of Vim and nano, Emacs, and Kate. */
function editorMarks(file: string): string[] {
  const name = basename(file);
  return [`.${name}.swp`, `.#${name}`, `.${name}.kate-swp`].map((mark) => join(dirname(file), mark));
}

/** Emacs's mark is a link to nothing. */
function exists(path: string): boolean {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined;
}
