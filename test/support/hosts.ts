import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { MAIN } from "./cli.ts";
import { query } from "./postgres.ts";

const NODE_COMPILE_CACHE = join(import.meta.dirname, "../../node_modules/.cache/node");

/** Runs a program among processes of its own, as in a container. */
export const CONTAINED = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"];
export const CAN_CONTAIN = spawnSync(CONTAINED[0], [...CONTAINED.slice(1), "true"]).status === 0;

const shiftedClock = (ms) =>
  `const Real = Date; globalThis.Date = class extends Real {
    constructor(...given) { given.length ? super(...given) : super(Real.now() + ${ms}); }
    static now() { return Real.now() + ${ms}; }
  };`;

/** Hosts with a home each, one database, and one folder for the outside world that they write to. */
export function fleetIn(folder, url) {
  const read = (name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");

  function host(name, { aheadMs = 0, prefix = [] } = {}) {
    const home = join(folder, name);
    mkdirSync(home);
    const env = { HOME: home, CLAWMEND_HOME: home, CLAWMEND_DATABASE_URL: url, CLAWMEND_HOST_NAME: name };
    const clock = aheadMs ? ["--import", `data:text/javascript,${encodeURIComponent(shiftedClock(aheadMs))}`] : [];
    const [program, ...start] = [...prefix, process.execPath, ...clock, MAIN];
    const cli = (...args) =>
      execa(program, [...start, ...args], {
        cwd: folder,
        env: { ...env, PATH: process.env.PATH, NODE_COMPILE_CACHE },
        extendEnv: false,
        reject: false,
        all: true,
      });
    return {
      home,
      env,
      cli,
      run: (script, ...flags) => cli("run", "--key", "k", ...flags, "--", "sh", "-c", script),
      json: async (...args) => JSON.parse((await cli(...args, "--json")).stdout),
    };
  }

  return {
    url,
    host,
    read,
    touch: (name) => writeFileSync(join(folder, name), ""),
    writes: () => read("writes").split("\n").filter(Boolean),
    operations: async () =>
      (await query(url, "select state, detail from operations order by seq")).map(({ state, detail }) => ({
        state,
        ...JSON.parse(detail),
      })),
    /** As if no host had been heard from for so long. */
    async fallSilent(ms = 61_000) {
      await query(url, "update hosts set seen_at = seen_at - $1", [ms]);
      const earlier = "to_jsonb((detail::jsonb ->> 'attemptedAt')::bigint - $1)";
      await query(url, `update operations set detail = jsonb_set(detail::jsonb, '{attemptedAt}', ${earlier})`, [ms]);
    },
  };
}
