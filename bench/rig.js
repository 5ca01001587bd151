// What the benchmarks share. The server has core 0 and the load has core 1.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Daemon } from "../tests/support/daemon.js";
import {
  buyerToken,
  cleanUp,
  ONSALE,
  orderText,
  startServer,
  temporaryFolder,
} from "../tests/support/index.js";

const LOAD = process.env.LOAD ?? join(dirname(ONSALE), "load");

/** The path of a program that is built with `load`. */
export const built = (name) => join(dirname(LOAD), name);

/** For a benchmark whose buyers order again and again. */
export const NO_RATE_LIMIT = ["--rate-limit", "0"];

export { session } from "../tests/support/cleanup.js";

export function startPinnedServer(t, options) {
  return startServer(t, { through: ["taskset", "-c", "0"], ...options });
}

/** bench/floor.c, which answers 201 to anything. Gives its URL. */
export async function startFloor(t) {
  const floor = new Daemon();
  cleanUp(t, () => floor.stop());
  await floor.launch("taskset", ["-c", "0", built("floor")], /\n/);
  return `http://127.0.0.1:${floor.log.trim()}`;
}

/** A file of `count` requests, for `load`. */
export function requestFile(t, count, makeRequest) {
  const path = join(temporaryFolder(t), "requests");
  for (let done = 0; done < count;) {
    const lot = Array.from({ length: Math.min(10_000, count - done) }, () => makeRequest(done++));
    appendFileSync(path, `${lot.join("\0")}\0`);
  }
  execFileSync("sync", [path]); // Or the server's syncs would wait behind it.
  return path;
}

/** Orders by distinct buyers, whose ids and keys are UUIDs. */
export function orderFile(t, sale, count, sign = buyerToken) {
  return requestFile(t, count, () => orderText(sale, { token: sign(randomUUID()) }));
}

/**
 * Resolves to load's report. `seconds` repeats the file; the promise's `stop` ends that early.
 * `flags` are those at the head of load.c, such as ["--rate", 50_000].
 */
export function load(url, connections, file, seconds, flags = []) {
  const length = seconds ? [seconds] : [];
  const words = [LOAD, ...flags, new URL(url).port, connections, file, ...length];
  const running = promisify(execFile)("taskset", ["-c", "1", ...words.map(String)]);
  const report = running.then(({ stdout }) => JSON.parse(stdout));
  return Object.assign(report, { stop: () => running.child.kill() });
}

/** A figure counts only if every answer was the right one. */
export function expectOnly(report, ...statuses) {
  const others = Object.keys(report.statuses).filter((status) => !statuses.includes(+status));
  assert.deepEqual(others, [], JSON.stringify(report));
  return report;
}

export function residentBytes(server) {
  const status = readFileSync(`/proc/${server.command.child.pid}/status`, "utf8");
  return Number(/VmRSS:\s*(\d+)/.exec(status)[1]) * 1024;
}

/** The CPU time so far, the kernel's included, of the server's threads that have this name. */
export function threadSeconds(server, name) {
  const tasks = `/proc/${server.command.child.pid}/task`;
  const read = (task, file) => readFileSync(join(tasks, task, file), "utf8");
  return readdirSync(tasks)
    .filter((task) => read(task, "comm").trim() === name)
    .reduce((sum, task) => sum + parseInt(read(task, "schedstat")) / 1e9, 0);
}

export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function median(numbers) {
  return [...numbers].sort((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

export function show(what, figure, unit, places = 0) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  console.log(`${what.padEnd(52)} ${figure.toLocaleString("en", digits).padStart(12)} ${unit}`);
}
