// node tests/support/on-store.js postgres|redis COMMAND...
// Runs the command beside one real server, on which startServer then makes a journal for each test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { session } from "./cleanup.js";
import { STORES } from "./stores.js";

const [kind, program, ...args] = process.argv.slice(2);
await session(async (t) => {
  const { url } = await STORES[kind].start(t);
  const env = { ...process.env, ONSALE_TEST_STORE: url };
  const [code] = await once(spawn(program, args, { env, stdio: "inherit" }), "exit");
  process.exitCode = code ?? 1;
});
