// @ts-check
// Starts the lab's program on one strategy, with fresh stock.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Daemon } from "../tests/support/daemon.js";
import { BUYER_SECRET, cleanUp, ONSALE } from "../tests/support/index.js";
import { durableRedis, unitsTaken } from "./stores.js";

/** Where lab/CMakeLists.txt puts its programs. */
export const BUILT = join(dirname(ONSALE), "lab");

const SCHEMA = readFileSync(new URL("schema.sql", import.meta.url), "utf8");

/** @type {Record<string, {label: string, usesRedis?: boolean, oversells?: boolean}>} */
export const STRATEGIES = {
  optimistic: { label: "1. Version check, no retry" },
  optimistic_retry: { label: "2. Version check, retrying" },
  row_lock: { label: "3. Row lock" },
  plain_update: { label: "4. Conditional update" },
  prepared_update: { label: "5. The same, prepared" },
  redis_first: { label: "6. Redis first, then SQL", usesRedis: true },
  entry_cap: { label: "7. Entry cap and a counter", usesRedis: true },
  unguarded: { label: "8. No guard", oversells: true },
};

/**
 * @param {import("./stores.js").Scope} t
 * @param {string} name
 * @param {{postgres: import("./stores.js").Postgres, stock: number, pool: number, cap?: number}} _
 * @returns {Promise<import("./systems.js").System>}
 */
export async function startStrategy(t, name, { postgres, stock, pool, cap = stock }) {
  await postgres.run(`${SCHEMA} INSERT INTO stock VALUES (1, ${stock})`);
  const redis = STRATEGIES[name].usesRedis ? await durableRedis(t) : undefined;
  await redis?.command("SET", "stock", stock);

  const lab = new Daemon();
  cleanUp(t, () => lab.stop());
  const stores = ["--postgres", postgres.socketUrl, ...(redis ? ["--redis", redis.socket] : [])];
  const words = [name, ...stores, "--pool", `${pool}`, "--cap", `${cap}`];
  const env = { ...process.env, ONSALE_BUYER_SECRET: BUYER_SECRET };
  const listening = /listening on (\S+)\n/;
  await lab.launch(join(BUILT, "lab"), words, listening, { env });
  const url = `${listening.exec(lab.log)?.[1]}`;

  const left = () => redis?.command("GET", "stock") ?? postgres.run("SELECT qty FROM stock");
  return {
    url,
    retries: async () => (await (await fetch(`${url}/retries`)).json()).retries,
    count: async () => ({
      orders: Number(await postgres.run("SELECT count(*) FROM orders")),
      taken: unitsTaken(stock, Number(await left())),
    }),
  };
}
