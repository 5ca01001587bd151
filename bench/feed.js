// Reading one large sale out: the feed, the exports and a history.  node bench/feed.js [ORDERS]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { ADMIN_TOKEN, ONSALE, temporaryFolder } from "../tests/support/index.js";
import * as rig from "./rig.js";

const ORDERS = Number(process.argv[2] ?? 500_000);
const TAIL_BYTES = 200;

execFileSync("taskset", ["-a", "-p", "-c", "1", String(process.pid)]);

/** Counts a byte in a reply without parsing it, so that the client is not what is measured. */
async function scan(server, path, byte) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const request = http.get(server.adminUrl + path, { headers, agent: server.agent });
  const [response] = await once(request, "response");
  assert.equal(response.statusCode, 200);
  let count = 0;
  let tail = "";
  for await (const bytes of response) {
    for (let at = -1; (at = bytes.indexOf(byte, at + 1)) >= 0;) count++;
    tail = tail.slice(-TAIL_BYTES) + bytes.subarray(-TAIL_BYTES).toString("latin1");
  }
  return { count, tail };
}

// A page has one "[" of its own, and one for each order's lines.
async function readFeed(server, limit) {
  let orders = 0;
  for (let after = "", found = 1; found > 0; orders += found) {
    const path = `/v1/events?type=order.held&limit=${limit}&after=${after}`;
    const { count, tail } = await scan(server, path, 0x5b);
    after = /"next":"(\w+)"/.exec(tail)[1];
    found = count - 1;
  }
  return orders;
}

async function measure(server, what, read) {
  const before = rig.residentBytes(server);
  let most = before;
  const watch = setInterval(() => (most = Math.max(most, rig.residentBytes(server))), 20);
  const took = await rig.seconds(async () => assert.equal(await read(), ORDERS));
  clearInterval(watch);
  rig.show(what, ORDERS / took, "orders a second");
  rig.show("  The server's memory grows by", (most - before) / 1e6, "MB", 1);
}

async function measureCommand(t, server, format) {
  const file = join(temporaryFolder(t), "orders");
  const args = [ONSALE, "export", "--store", server.store, "--format", format, "--output", file];
  const took = await rig.seconds(() => execFileSync("taskset", ["-c", "0", ...args]));
  const lines = parseInt(execFileSync("wc", ["-l", file], { encoding: "utf8" }));
  assert.equal(lines, ORDERS + (format === "csv" ? 1 : 0));
  const size = Math.round(statSync(file).size / 1e6);
  rig.show(`onsale export, ${format}, ${size} MB synced to disk`, ORDERS / took, "orders a second");
}

await rig.session(async (t) => {
  const server = await rig.startPinnedServer(t);
  const sale = await server.openSale({ stock: ORDERS });
  rig.expectOnly(await rig.load(server.url, 200, rig.orderFile(t, sale, ORDERS)), 201);

  await measure(server, "The feed, 10,000 a page", () => readFeed(server, 10_000));
  await measure(server, "The feed, 1,000 a page", () => readFeed(server, 1000));
  const rows = async () => (await scan(server, `${sale.path}/orders.csv`, 0x0a)).count - 1;
  await measure(server, "orders.csv", rows);
  await measureCommand(t, server, "csv");
  await measureCommand(t, server, "jsonl");

  const [order] = (await server.admin.read(`${sale.path}/orders?limit=1`)).orders;
  const took = await rig.seconds(() => server.admin.read(`/v1/orders/${order.id}/events`));
  rig.show("One order's history", took * 1000, "ms");
});
