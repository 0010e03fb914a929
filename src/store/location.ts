import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureHome } from "../config/home.ts";
import { isThere, readTextFile } from "../config/text-file.ts";
import { UsageError } from "../config/usage-error.ts";

export const URL_VARIABLE = "CLAWMEND_DATABASE_URL";
const PRIVATE_MARK = "database.private";

/** A PostgreSQL database. Only `name` may be shown, since `url` may hold a password. */
export interface Database {
  url: string;
  name: string;
  /** The variable's name, or the file's path. */
  source: string;
}

export function storePath(home: string): string {
  return join(home, "clawmend.sqlite");
}

export function urlPath(home: string): string {
  return join(home, "database.url");
}

/** Nothing, if the home uses SQLite. */
export function findDatabase(home: string): Database | undefined {
  if (process.env[URL_VARIABLE] && existsSync(join(home, PRIVATE_MARK))) return undefined;
  return databaseInVariable() ?? rememberedDatabase(home);
}

export function databaseInVariable(): Database | undefined {
  const url = process.env[URL_VARIABLE]?.trim();
  return url ? databaseAt(url, URL_VARIABLE) : undefined;
}

export function rememberedDatabase(home: string): Database | undefined {
  const file = urlPath(home);
  // A link that leads nowhere must not put the ledger back on SQLite.
  return isThere(file) ? databaseAt(readTextFile(file).trim(), file) : undefined;
}

/** For the services, which do not see the shell's variables. */
export function rememberDatabase(home: string, url: string): void {
  ensureHome(home);
  const draft = `${urlPath(home)}.${process.pid}`;
  writeFileSync(draft, `${url}\n`, { mode: 0o600, flush: true });
  renameSync(draft, urlPath(home));
}

/** Unasked, so the password stays off the disk. A process without the variable then fails, or gets in as the others do. */
export function rememberWithoutPassword(home: string, { url }: Database): void {
  if (existsSync(urlPath(home))) return;
  const withoutLogin = url.replace(/^(\w+:\/\/[^:/?]*):[^/?]*@/, "$1@");
  rememberDatabase(home, withoutLogin.replace(/(?<=[?&])\w*password=[^&]*&?/gi, "").replace(/[?&]$/, ""));
}

/** For a scratch home: it uses SQLite in every process, whatever the variable says. */
export function keepPrivate(home: string): void {
  ensureHome(home);
  writeFileSync(join(home, PRIVATE_MARK), "");
}

export function databaseAt(url: string, source: string): Database {
  // With a socket's folder in the query, libpq takes a user and no host, which is no URL by the standard.
  const parsed = URL.parse(url.replace(/@\/(?=[^@]*$)/, "@localhost/"));
  // An "@" after the host is the end of a password that holds a bare "/", "?" or "#": its start would be shown.
  const isWhole = parsed && !parsed.hash && !(parsed.pathname || parsed.search).includes("@");
  if (!isWhole || !/^postgres(ql)?:\/\/[^\r\n]*$/i.test(url)) {
    throw new UsageError(
      `${source} is not a PostgreSQL URL. Write it as postgres://user:password@host:5432/database, and percent-encode any of / ? # @ % in the password.`,
    );
  }
  const host = parsed.searchParams.get("host") ?? parsed.host;
  return { url, source, name: `postgres://${parsed.username && `${parsed.username}@`}${host}${parsed.pathname}` };
}
