// @ts-check
// Durable stores for the lab. Each also has a Unix socket, the cheapest way to reach it.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../tests/support/cleanup.js";
import { startPostgres } from "../tests/support/postgres.js";
import { startRedis } from "../tests/support/redis.js";

/**
 * @typedef {{after: (step: () => unknown) => void}} Scope What is started in it ends with it.
 * @typedef {{url: string, socketUrl: string, run: (sql: string) => Promise<string>}} Postgres
 * @typedef {{url: string, socket: string, command: (...words: unknown[]) => Promise<any>}} Redis
 */

/**
 * With its defaults, by which every commit is synced.
 * @param {Scope} t
 * @returns {Promise<Postgres>}
 */
export async function durablePostgres(t) {
  const sockets = temporaryFolder(t);
  chmodSync(sockets, 0o777); // It may run as another user.
  const postgres = await startPostgres(t, {
    unix_socket_directories: sockets,
    max_connections: 300,
  });
  return Object.assign(postgres, { socketUrl: `${postgres.url}?host=${sockets}` });
}

/**
 * @param {Scope} t
 * @returns {Promise<Redis>}
 */
export async function durableRedis(t) {
  const socket = join(temporaryFolder(t), "redis.sock");
  /** @type {any} */
  const redis = await startRedis(t, {
    appendonly: "yes",
    appendfsync: "always",
    "auto-aof-rewrite-percentage": 0,
    "tcp-backlog": 4096,
    unixsocket: socket,
  });
  return Object.assign(redis, { socket });
}

/**
 * A count that has gone below zero stands for no units, so orders made against it are oversold.
 * @param {number} stock
 * @param {number} left
 */
export function unitsTaken(stock, left) {
  return stock - Math.max(0, left);
}
