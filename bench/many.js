// Many sales: making them, their memory, orders spread over them, and a start after most have
// finished.  node bench/many.js [FINISHED]
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ADMIN_TOKEN,
  buyerToken,
  definition,
  orderText,
  requestText,
} from "../tests/support/index.js";
import * as rig from "./rig.js";

const FINISHED = Number(process.argv[2] ?? 1_000_000);
const LIVE = FINISHED / 10;
const SPREAD = FINISHED / 100;
const ORDERS = FINISHED / 4;
const MB = 1024 * 1024;
const HEADERS = { Authorization: `Bearer ${ADMIN_TOKEN}`, "Content-Type": "application/json" };

function packet(fields) {
  const terms = { amount: "100.00", shares: 20, sender: "s", greeting: "Happy new year" };
  return { currency: "CNY", red_packet: { ...terms, ...fields } };
}

async function putAll(t, server, count, sale) {
  const body = JSON.stringify(sale);
  const file = rig.requestFile(t, count, (n) =>
    requestText("PUT", `/v1/sales/packet-${n}`, HEADERS, body),
  );
  return rig.expectOnly(await rig.load(server.adminUrl, 200, file), 201).perSecond;
}

async function live(t) {
  const server = await rig.startPinnedServer(t);
  const empty = rig.residentBytes(server);
  const rate = await putAll(t, server, LIVE, packet());
  rig.show("Packets made (target 20,000)", rate, "a second");
  const each = (rig.residentBytes(server) - empty) / LIVE;
  rig.show("Memory for each live one (target 2,048)", each, "bytes");
}

async function orderRate(t, sales) {
  const server = await rig.startPinnedServer(t);
  await putAll(t, server, sales, definition({ stock: ORDERS, secret_url: false }));
  const file = rig.requestFile(t, ORDERS, () => {
    const orderUrl = `/v1/sales/packet-${Math.floor(Math.random() * sales)}/orders`;
    return orderText({ orderUrl }, { token: buyerToken(randomUUID()) });
  });
  return rig.expectOnly(await rig.load(server.url, 200, file), 201).perSecond;
}

async function spread() {
  const one = await rig.session((t) => orderRate(t, 1));
  const many = await rig.session((t) => orderRate(t, SPREAD));
  rig.show("Orders on one sale", one, "a second");
  rig.show(`Orders spread over ${SPREAD} sales`, many, "a second");
  rig.show("As a share (target 70)", (100 * many) / one, "%");
}

async function untilNone(server, query) {
  while ((await server.admin.read(`/v1/sales?limit=1&${query}`)).sales.length > 0) await sleep(100);
}

async function finished(t) {
  const server = await rig.startPinnedServer(t);
  const empty = rig.residentBytes(server);
  const showMemory = (what) => rig.show(what, (rig.residentBytes(server) - empty) / MB, "MB");
  await putAll(t, server, FINISHED, packet({ expire_seconds: 1 }));
  await untilNone(server, "phase=open");
  await sleep(1000);
  showMemory(`More memory after ${FINISHED} finish (target 100)`);
  await server.kill();
  rig.show("Ready again after kill -9 (target 2)", await rig.seconds(() => server.start()), "s", 2);
  showMemory("More memory after that (target 100)");
}

async function retention(t) {
  const server = await rig.startPinnedServer(t);
  await putAll(t, server, LIVE / 2, packet({ expire_seconds: 1 }));
  await sleep(2500);
  await server.stop();
  const before = statSync(server.store).size;
  await server.start({ flags: ["--retention", "1s"] });
  const took = await rig.seconds(async () => {
    await untilNone(server, "phase=closed");
    while ((await server.admin.read("/v1/erasures")).sales > 0) await sleep(100);
  });
  rig.show("Old sales deleted and erased", LIVE / 2 / took, "a second");
  rig.show(
    "The file then, as a share of before",
    (100 * statSync(server.store).size) / before,
    "%",
  );
}

await rig.session(live);
await spread();
await rig.session(finished);
await rig.session(retention);
