import { readHosts } from "../../store/hosts.ts";
import type { Store } from "../../store/store.ts";
import { hostOf } from "../../store/vantage.ts";

/** The name of a row's host, if that is another. */
export type OtherHost = (id: string | null | undefined) => string | undefined;

export async function otherHosts(store: Store): Promise<OtherHost> {
  const own = hostOf(store);
  if (own === null) return () => undefined;
  const names = new Map((await readHosts(store)).map(({ id, name }) => [id, name]));
  return (id) => (id && id !== own ? (names.get(id) ?? id) : undefined);
}
