import { hash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Install } from "../../openclaw/install.ts";
import { parseJson } from "../../protocols/json.ts";
import { writeWhole } from "../../system/write-whole.ts";
import { nameOf } from "../finding.ts";
import type { Ward } from "../patient.ts";
import type { Offer } from "../result.ts";

/** What a review item is about. It is a file of this host's, since a fix may hold a value that is secret. */
export interface StoredOffer extends Offer {
  version: 1;
  subject: string;
  install: Install;
  /** A coding agent's reasons, if the fix is its plan. */
  explanation?: string;
  /** The owner has said no, and is not asked again while the fault lasts. */
  rejected?: boolean;
}

export function subjectOf({ configFile }: Install, { finding, fix }: Offer): string {
  return `repair-${hash("sha256", JSON.stringify([configFile, nameOf(finding), fix.actions])).slice(0, 16)}`;
}

export function saveOffer(home: string, offer: StoredOffer): void {
  mkdirSync(join(home, "offers"), { recursive: true, mode: 0o700 });
  writeWhole(fileOf(home, offer.subject), `${JSON.stringify(offer, null, 2)}\n`, { mode: 0o600 });
}

export function readOffer(home: string, subject: string): StoredOffer | undefined {
  const file = fileOf(home, subject);
  return existsSync(file) ? (parseJson(readFileSync(file, "utf8")) as StoredOffer | undefined) : undefined;
}

export function offersOf({ home, install }: Ward): StoredOffer[] {
  const names = existsSync(join(home, "offers")) ? readdirSync(join(home, "offers")) : [];
  const offers = names.flatMap((name) => readOffer(home, name.replace(/\.json$/, "")) ?? []);
  return offers.filter((offer) => offer.install.configFile === install.configFile);
}

export function removeOffer(home: string, subject: string): void {
  rmSync(fileOf(home, subject), { force: true });
}

function fileOf(home: string, subject: string): string {
  return join(home, "offers", `${subject}.json`);
}
