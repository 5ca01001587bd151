// What an open console costs the order path.  node bench/console.js [ORDERS] [ROUNDS]
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN_TOKEN } from "../tests/support/index.js";
import * as rig from "./rig.js";

const ORDERS = Number(process.argv[2] ?? 120_000);
const ROUNDS = Number(process.argv[3] ?? 7);
const REPEATS = 200;

/** What two tabs ask, one on the overview and one on the sale, and how many ms apart. */
const POLLS = [
  ["/v1/stats", 1000],
  ["/v1/sales?phase=open,paused,all_held&limit=10", 3000],
  ["/v1/stats", 1000],
  ["/console/pulse?sale=watched", 1000],
  ["/v1/sales/watched/orders?limit=20", 10_000],
];

/** Not by fetch or the tests' client, whose own work would take the CPU from what is measured. */
async function ask(server, path) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const request = http.get(server.adminUrl + path, { headers, agent: server.agent });
  const [reply] = await once(request, "response");
  const body = await text(reply);
  assert.equal(reply.statusCode, 200, body);
}

/** Starts anywhere in its period, as in a tab that was already open. */
async function poll(server, [path, ms], signal) {
  for (let waitMs = Math.random() * ms; ; waitMs = ms) {
    if (await sleep(waitMs, false, { signal }).catch(() => true)) return;
    await ask(server, path);
  }
}

async function ordersPerSecond(server, file, polls) {
  const closing = new AbortController();
  const [report] = await Promise.all([
    rig.load(server.url, 200, file).finally(() => closing.abort()),
    ...polls.map((each) => poll(server, each, closing.signal)),
  ]);
  return rig.expectOnly(report, 201).perSecond;
}

function cpuMs(server) {
  const tasks = `/proc/${server.command.child.pid}/task`;
  const nanoseconds = (task) => parseInt(readFileSync(`${tasks}/${task}/schedstat`, "utf8"));
  return readdirSync(tasks).reduce((sum, task) => sum + nanoseconds(task) / 1e6, 0);
}

/** Rounds differ by more than the polls cost, so the polls are also timed by themselves. */
async function shareOfCore(server) {
  let share = 0;
  for (const [path, ms] of POLLS) {
    const before = cpuMs(server);
    for (let done = 0; done < REPEATS; done++) await ask(server, path);
    share += (cpuMs(server) - before) / REPEATS / ms;
  }
  return share;
}

await rig.session(async (t) => {
  // Each run has a new server, so one file of orders serves them all.
  let file, share;
  async function measure(polls) {
    const server = await rig.startPinnedServer(t);
    const sale = await server.openSale({ id: "watched", stock: ORDERS, secret_url: false });
    file ??= rig.orderFile(t, sale, ORDERS);
    const rate = await ordersPerSecond(server, file, polls);
    share ??= await shareOfCore(server);
    await server.stop();
    return rate;
  }
  const [alone, watched] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    if (round % 2 === 0) alone.push(await measure([]));
    watched.push(await measure(POLLS));
    if (round % 2 === 1) alone.push(await measure([]));
  }
  const costs = alone.map((rate, round) => 100 * (1 - watched[round] / rate));
  rig.show("Orders with no console", rig.median(alone), "a second");
  rig.show("Orders with two consoles open", rig.median(watched), "a second");
  rig.show("Cost to the order path, median of the rounds", rig.median(costs), "%", 1);
  rig.show("  the lowest round", Math.min(...costs), "%", 1);
  rig.show("  the highest round", Math.max(...costs), "%", 1);
  rig.show("The server's CPU time for their polls", 100 * share, "% of a core", 3);
});
