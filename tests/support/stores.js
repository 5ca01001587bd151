// The stores that nodes share, behind one face, so that a test can be run on each.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./cleanup.js";
import { run } from "./command.js";
import { startPostgres } from "./postgres.js";
import { startRedis } from "./redis.js";

/** If dropping deadlocks with a node, the long timeout makes the node the one to give way. */
function dropSchema(postgres, store) {
  const schema = new URL(store).searchParams.get("journal");
  return postgres.run(`SET deadlock_timeout = '1min'; DROP SCHEMA ${schema} CASCADE`);
}

/** `start` gives a server with durable settings. `crash` ends it with no chance to save. */
export const STORES = {
  postgres: {
    start: (t) => startPostgres(t, { max_connections: 300 }),
    crash: (postgres) => postgres.stop("SIGQUIT"),
    empty: dropSchema,
  },
  redis: {
    start: (t) => startRedis(t, { appendonly: "yes", appendfsync: "always" }),
    crash: (redis) => redis.stop("SIGKILL"),
    empty: (redis) => redis.command("FLUSHALL"),
  },
};

/** A test's options, if it is about SQLite's files and so is left out of a run on another store. */
export const SQLITE_ONLY = { skip: process.env.ONSALE_TEST_STORE ? "only for SQLite" : false };

/** Runs a command of the CLI that must succeed. */
export async function succeed(...args) {
  const { code, stdout, stderr } = await run(args);
  assert.equal(code, 0, stdout + stderr);
}

/** The --store value of a journal that is yet to be made on the server at `url`. */
export function unusedJournal(url) {
  return `${url}${url.includes("?") ? "&" : "?"}journal=t${randomBytes(6).toString("hex")}`;
}

/** Makes a journal on the server at `url`, and gives its --store value. */
export async function newJournal(url) {
  const store = unusedJournal(url);
  await succeed("init", "--store", store);
  return store;
}

/** A journal on the server that ONSALE_TEST_STORE names, or else an SQLite file. */
export function defaultStore(t) {
  const url = process.env.ONSALE_TEST_STORE;
  return url ? newJournal(url) : join(temporaryFolder(t), "onsale.db");
}

/** Copies a server's files, and gives a function that takes it back to them. */
export async function snapshot(t, daemon) {
  const copy = join(temporaryFolder(t), "copy");
  const whileStopped = async (act) => {
    await daemon.stop();
    act();
    await daemon.start();
  };
  await whileStopped(() => execFileSync("cp", ["-a", daemon.folder, copy]));
  return () =>
    whileStopped(() => {
      rmSync(daemon.folder, { recursive: true });
      execFileSync("cp", ["-a", copy, daemon.folder]);
    });
}
