import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";
import type pg from "pg";
import { CommitInDoubt, Outage } from "../errors.ts";
import { type Database, URL_VARIABLE } from "../location.ts";
import { BEGIN, COMMIT, ROLLBACK } from "../transaction.ts";
import { SERVER_NOW, type ServerClock } from "./clock.ts";
import { parserOf, toParameter } from "./values.ts";

const CONNECTIONS = 3;
const CONNECT_MS = 4000;
const KEEP_IDLE_MS = 60_000;
/** How long a frozen host can keep the write lock. Less than `LOCK_PATIENCE_MS`, so that a writer outwaits it. */
const IDLE_HOLDER_MS = 4000;
/** The server's own timeouts get this long to arrive, since they say more and keep the connection. */
const GRACE_MS = 1000;
/** "claw" in ASCII. The lock's other half is the schema, so that two stores in one database do not wait for each other. */
const LOCK = `pg_advisory_xact_lock(1668047223, coalesce(
  (select relnamespace from pg_class where oid = to_regclass('schema_version')),
  (select oid from pg_namespace where nspname = current_schema()))::int)`;
/** A turn waits for the notes and habits of its own host, so they do not wait for other hosts' lock. */
const NEEDS_LOCK = /^\s*(insert into|update|delete from) (?!"(run_notes|model_habits)")/i;
/** Classes of SQLSTATE that end the session: a lost connection, a shutdown, and an idle transaction. */
const ENDS_SESSION = /^(08|57P|25P03)/;
const NO_PASSWORD = /password must be a (non-empty )?string/;
const HOW_TO_SAVE_PASSWORD = `To save the password, set ${URL_VARIABLE} and run \`clawmend store move\``;

export interface DriverOptions {
  lockMs: number;
  statementMs: number;
  durable?: boolean;
  onOutage?(error: Outage): void;
}

type Result = pg.QueryResult;

/** Every setting is local to a transaction and no statement is named, so a pooler may be in transaction mode. */
export class PostgresDriver implements Driver {
  #pool!: pg.Pool;
  readonly #database: Database;
  readonly #clock: ServerClock;
  readonly #options: DriverOptions;
  readonly #begin: string;
  /** One writer of this store asks for the lock at a time, which leaves the other connections to readers. */
  #writers: Promise<unknown> = Promise.resolve();
  #lastOutage: Outage | undefined;
  readonly #madeAfter = new WeakMap<pg.PoolClient, Outage | undefined>();

  constructor(database: Database, clock: ServerClock, options: DriverOptions) {
    this.#database = database;
    this.#clock = clock;
    this.#options = options;
    this.#begin = beginning(options);
  }

  async init(): Promise<void> {
    const { Client, Pool } = (await import("pg")).default;
    this.#pool = new Pool({
      connectionString: this.#database.url,
      Client: hangingUp(Client),
      fallback_application_name: "clawmend",
      max: CONNECTIONS,
      connectionTimeoutMillis: CONNECT_MS,
      idleTimeoutMillis: KEEP_IDLE_MS,
      allowExitOnIdle: true,
      keepAlive: true,
      types: { getTypeParser: parserOf } as pg.CustomTypesConfig,
    });
    // A connection that breaks while idle is dropped by the pool, and one in use fails its next statement.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  async acquireConnection(): Promise<DatabaseConnection> {
    let open: Transaction | undefined;
    const executeQuery = async <Row>(query: CompiledQuery): Promise<QueryResult<Row>> => {
      if (query.sql === BEGIN.sql) open = await this.#startTransaction();
      else if (query.sql === COMMIT.sql || query.sql === ROLLBACK.sql) {
        const ending = open;
        open = undefined;
        await (query.sql === COMMIT.sql ? ending?.commit() : ending?.rollBack());
      } else {
        const { rows, rowCount, command } = await (open ? open.run(query) : this.#runAlone(query));
        return { rows, numAffectedRows: command === "SELECT" ? undefined : BigInt(rowCount ?? 0) };
      }
      return { rows: [] };
    };
    return { executeQuery, streamQuery: unsupported };
  }

  beginTransaction = unsupported;
  commitTransaction = unsupported;
  rollbackTransaction = unsupported;

  async releaseConnection(): Promise<void> {}

  destroy(): Promise<void> {
    return this.#pool.end();
  }

  /** As in SQLite, a lone write waits for the lock. So ids are committed in their order, and a follower misses none. */
  async #runAlone(query: CompiledQuery): Promise<Result> {
    if (NEEDS_LOCK.test(query.sql)) {
      const transaction = await this.#startTransaction();
      const result = await transaction.run(query).catch(async (error) => {
        await transaction.rollBack();
        throw error;
      });
      await transaction.commit();
      return result;
    }
    using line = await this.#connect();
    if (this.#clock.isStale()) await this.#readClock(line, `select ${SERVER_NOW}`);
    return await line.send(query.sql, query.parameters);
  }

  async #startTransaction(): Promise<Transaction> {
    using held = new DisposableStack();
    held.defer(await this.#takeTurn());
    const line = held.use(await this.#connect());
    const rollBack = (): Promise<unknown> => line.send("rollback").catch(() => line.drop());
    const { id } = await this.#readClock(line, this.#begin, this.#options.lockMs).catch(async (error) => {
      await rollBack();
      throw error;
    });
    const kept = held.move();
    return {
      run: (query) => line.send(query.sql, query.parameters),
      rollBack: () => rollBack().finally(() => kept.dispose()),
      commit: async () => {
        using _ = kept;
        const answer = await line.send("commit").catch((error) => this.#askAfter(id, error));
        if (answer.command !== "COMMIT") throw new Error("The transaction was rolled back, since a statement failed.");
      },
    };
  }

  /** A commit whose answer was lost may have gone through, and the server knows. */
  async #askAfter(id: string, error: unknown): Promise<{ command: string }> {
    if (!(error instanceof Outage)) throw error;
    let status: string | undefined;
    try {
      using line = await this.#connect();
      status = (await line.send("select txid_status($1) as status", [id])).rows[0].status;
    } catch {}
    if (status === "committed") return { command: "COMMIT" };
    throw status === "aborted" ? error : new CommitInDoubt(`${error.message}; the last change may have been saved`);
  }

  async #takeTurn(): Promise<() => void> {
    const [before, outageBefore] = [this.#writers, this.#lastOutage];
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#writers = promise;
    await before;
    if (this.#lastOutage === outageBefore) return resolve;
    // Or each writer in the queue would wait for a timeout of its own.
    resolve();
    throw this.#lastOutage;
  }

  async #readClock(line: Line, text: string, extraMs?: number): Promise<{ id: string }> {
    const askedAt = performance.now();
    const [row] = [await line.send(text, [], extraMs)].flat().at(-1)?.rows ?? [];
    this.#clock.set(row.now, askedAt);
    return row;
  }

  async #connect(): Promise<Line> {
    const client = await this.#borrow();
    let failure: Outage | undefined;
    let isReleased = false;
    const release = (isBroken: boolean): void => {
      if (!isReleased) client.release(isBroken);
      isReleased = true;
    };
    return {
      drop: () => release(true),
      [Symbol.dispose]: () => release(false),
      send: async (text, values = [], extraMs = 0) => {
        if (failure) throw failure;
        const query_timeout = this.#options.statementMs + extraMs + GRACE_MS;
        try {
          return await client.query({ text, values: values.map(toParameter), query_timeout } as pg.QueryConfig);
        } catch (error) {
          const { severity, code = "" } = error as pg.DatabaseError;
          if (severity && !ENDS_SESSION.test(code)) throw error;
          release(true);
          failure = this.#outage(error);
          throw failure;
        }
      },
    };
  }

  /** A connection from before an outage may be dead without showing it, and would cost another timeout. */
  async #borrow(): Promise<pg.PoolClient> {
    try {
      for (;;) {
        const client = await this.#pool.connect();
        if (!this.#madeAfter.has(client)) this.#madeAfter.set(client, this.#lastOutage);
        if (this.#madeAfter.get(client) === this.#lastOutage) return client;
        client.release(true);
      }
    } catch (error) {
      throw this.#outage(error);
    }
  }

  #outage(error: unknown): Outage {
    const { name, source } = this.#database;
    // With several addresses to try, Node's error has a code and no message.
    const { message, code } = error as NodeJS.ErrnoException;
    const cause = NO_PASSWORD.test(message) ? `it asks for a password, and ${source} has none` : message || code;
    const advice = source !== URL_VARIABLE && /password/.test(message) ? `. ${HOW_TO_SAVE_PASSWORD}` : "";
    this.#lastOutage = new Outage(`The database ${name} is not available: ${cause}${advice}`);
    this.#options.onOutage?.(this.#lastOutage);
    return this.#lastOutage;
  }
}

/** One connection, on loan from the pool. */
interface Line extends Disposable {
  send(text: string, values?: readonly unknown[], extraMs?: number): Promise<Result>;
  drop(): void;
}

interface Transaction {
  run(query: CompiledQuery): Promise<Result>;
  commit(): Promise<void>;
  rollBack(): Promise<unknown>;
}

/** At any stricter level of isolation, the transaction would see the store as it was before it waited for the lock. */
function beginning({ lockMs, statementMs, durable }: DriverOptions): string {
  return [
    "begin isolation level read committed",
    `set local idle_in_transaction_session_timeout = ${IDLE_HOLDER_MS}`,
    // For a host that vanishes in the middle of a statement, and so is not idle.
    "set local tcp_keepalives_idle = 4",
    "set local tcp_keepalives_interval = 1",
    `set local lock_timeout = ${lockMs}`,
    `set local statement_timeout = ${lockMs + statementMs}`,
    // Any other value waits for the disk already, and may wait for a replica too.
    durable &&
      "select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'",
    `select ${LOCK}`,
    `select ${SERVER_NOW}, txid_current()::text as id`,
  ]
    .filter(Boolean)
    .join(";");
}

/** After a login that fails on our side, pg leaves the socket open, and that would keep the process alive. */
function hangingUp(Client: typeof pg.Client): typeof pg.Client {
  return class extends Client {
    constructor(config?: string | pg.ClientConfig) {
      super(config);
      this.connection.on("error", () => this.connection.stream.destroy());
    }
  };
}

function unsupported(): never {
  throw new Error("The store has no streams, and its transactions come from inTransaction.");
}
