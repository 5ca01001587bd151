// What a hung receiver costs buyers, and how fast each sink drains.  node bench/sinks.js [ORDERS]
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanUp, until } from "../tests/support/index.js";
import { startPostgres } from "../tests/support/postgres.js";
import { addSink, HANG, startReceiver } from "../tests/support/receiver.js";
import { startRedis } from "../tests/support/redis.js";
import * as rig from "./rig.js";

const ORDERS = Number(process.argv[2] ?? 100_000);
const ROUNDS = 5;
const events = ["order.*"];

// Every round is a new sale, so the same buyers can order again.
async function sell(t, server, tokens) {
  const sale = await server.openSale({ stock: ORDERS });
  let next = 0;
  const file = rig.orderFile(t, sale, ORDERS, () => tokens[next++]);
  return { sale, perSecond: rig.expectOnly(await rig.load(server.url, 200, file), 201).perSecond };
}

async function hungReceiver(t, server) {
  const tokens = Array.from({ length: ORDERS }, (_, n) => server.buyer(`buyer-${n}`).token);
  const receiver = await startReceiver(t);
  receiver.answer = () => HANG;
  const ratios = [];
  let last;
  const sellBesideSink = async () => {
    const sink = await addSink(server, { ...receiver.definition, start: "now" });
    const round = await sell(t, server, tokens);
    await sink.untilStatus(({ backlog }) => backlog >= ORDERS);
    await sink.delete();
    return round;
  };
  for (let round = 0; round < ROUNDS; round++) {
    const early = round % 2 === 0 && (await sellBesideSink());
    last = await sell(t, server, tokens);
    ratios.push((early || (await sellBesideSink())).perSecond / last.perSecond);
  }
  rig.show("Cost of a hung receiver to the order path", 100 * (1 - rig.median(ratios)), "%", 1);
  return last.sale;
}

/** Times a backlog of one sale, from the first sign of it at the receiver to the last. */
async function drain(what, server, sale, definition, count) {
  const sink = await addSink(server, { ...definition, events, sales: [sale.id] });
  const first = await until(count);
  const took = await rig.seconds(async () => {
    while ((await count()) < ORDERS) await sleep(50);
  });
  rig.show(what, (ORDERS - first) / took, "a second");
  assert.equal((await sink.status()).last_error, null);
  await sink.delete();
}

async function webhooks(t, server, sale) {
  const ids = new Set();
  const fast = http.createServer((request, response) => {
    ids.add(request.headers["webhook-id"]);
    response.writeHead(204).end();
  });
  await once(fast.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => fast.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (fast.address());
  const definition = {
    type: "webhook",
    url: `http://127.0.0.1:${port}/`,
    secret: `whsec_${Buffer.alloc(32, "bench").toString("base64")}`,
    per_second: 1_000_000,
    concurrency: 32,
  };
  await drain("Webhooks to a fast receiver", server, sale, definition, () => ids.size);
}

async function redisStream(t, server, sale) {
  const redis = await startRedis(t);
  const definition = { type: "redis", url: redis.url, stream: "orders" };
  await drain("Events into a Redis Stream", server, sale, definition, () =>
    redis.command("XLEN", "orders"),
  );
  await redis.stop();
}

// Counting the rows would slow the writer, so PostgreSQL's own clock times the batches.
async function postgresTable(t, server, sale) {
  const postgres = await startPostgres(t, { track_commit_timestamp: "on" });
  const sink = await addSink(server, { type: "postgres", url: postgres.url, sales: [sale.id] });
  await until(() => postgres.run("SELECT 1 FROM orders LIMIT 1").catch(() => ""));
  await sleep(1000);
  await sink.untilStatus(({ backlog }) => backlog === 0);
  const batches = await postgres.rows(`SELECT count(*),
    extract(epoch FROM pg_xact_commit_timestamp(xmin)) AS at FROM orders GROUP BY at ORDER BY at`);
  assert.equal(
    batches.reduce((sum, { count }) => sum + count, 0),
    ORDERS,
  );
  const took = batches.at(-1).at - batches[0].at;
  rig.show("Orders into a PostgreSQL table", (ORDERS - batches[0].count) / took, "a second");
  await sink.delete();
}

await rig.session(async (t) => {
  const server = await rig.startPinnedServer(t);
  const sale = await hungReceiver(t, server);
  await postgresTable(t, server, sale);
  await redisStream(t, server, sale);
  await webhooks(t, server, sale);
});
