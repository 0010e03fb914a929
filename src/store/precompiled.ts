import type { Compilable, CompiledQuery } from "kysely";
import type { Store } from "./store.ts";
import { isShared } from "./vantage.ts";

/**
 * A query that is built once, since building one costs more than SQLite takes to run it. `build` is given stand-ins
 * for the values, so it may only pass them on. Every call must give the same names.
 */
export function precompiled<Values extends object, Row>(
  build: (store: Store, values: Values) => Compilable<Row>,
): (store: Store, values: Values) => Promise<Row[]> {
  const byDialect = new Map<boolean, CompiledQuery<Row>>();
  return async (store, values) => {
    let query = byDialect.get(isShared(store));
    if (!query) {
      query = build(store, Object.fromEntries(Object.keys(values).map((name) => [name, name])) as Values).compile();
      byDialect.set(isShared(store), query);
    }
    const parameters = query.parameters.map((name) => values[name as keyof Values]);
    return (await store.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
