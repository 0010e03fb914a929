import { startPostgres } from "./postgres-server.ts";

/** Starts the run's one server. The workers inherit its address. */
export default async function setUp() {
  if (process.env.CLAWMEND_TEST_SERVER) return;
  const server = await startPostgres();
  process.env.CLAWMEND_TEST_SERVER = server.url;
  return () => server[Symbol.asyncDispose]();
}
