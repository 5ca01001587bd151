import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { askFeed, readFeed } from "../support/events.js";
import {
  atOnce,
  expectMistake,
  expectReply,
  SQLITE_ONLY,
  startServer,
  until,
} from "../support/index.js";

const WAITING_MAX = 128;

const typesOf = ({ events }) => events.map((event) => event.type);

/** Starts one more long poll than fits. Once that one is refused, the rest are all waiting. */
async function fillWithWaiters(server, query) {
  const polls = Array.from({ length: WAITING_MAX + 1 }, () => askFeed(server, query));
  expectReply(await Promise.race(polls), 503, "overloaded");
  return async () => (await Promise.all(polls)).filter((reply) => reply.status === 200);
}

describe("the feed", { concurrency: 4 }, () => {
  it("gives each change once, in any size of page, and the same after a crash", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 30 });
    const held = await atOnce(30, (n) => server.buyer(`buyer-${n}`).hold(sale));
    const paid = expectReply(await server.admin.pay(held[0]), 200);
    await sale.steer("close");

    const all = await readFeed(server);

    const orders = Array(30).fill("order.held");
    const expected = ["sale.defined", "sale.opened", ...orders, "order.paid", "sale.closed"];
    assert.deepEqual(typesOf(all), expected);
    assert.equal(new Set(all.events.map((event) => event.id)).size, expected.length);
    const byId = (a, b) => a.id.localeCompare(b.id);
    const data = all.events.slice(2, -1).map((event) => event.data);
    assert.deepEqual(data, [...held.sort(byId), paid]);
    assert.ok(!JSON.stringify(all).includes(sale.orderUrl.split("/").pop()));

    const first = expectReply(await askFeed(server, { limit: 7 }), 200);
    await server.kill();
    await server.start();
    const rest = await readFeed(server, { after: first.next, limit: 1 });
    assert.deepEqual(first.events, all.events.slice(0, 7));
    assert.deepEqual(rest.events, all.events.slice(7));
  });

  it("filters by sale and type, and hides rehearsals unless asked", async (t) => {
    const server = await startServer(t);
    const ann = server.buyer("ann");
    await server.admin.pay(await ann.hold(await server.openSale({ id: "a" })));
    await ann.hold(await server.openSale({ id: "b" }));
    await ann.hold(await server.openSale({ id: "trial", rehearsal: true }));
    const seen = async (query) =>
      (await readFeed(server, query)).events.map(({ type, data }) => `${data.sale} ${type}`);

    assert.deepEqual(await seen({ type: "order.held" }), ["a order.held", "b order.held"]);
    assert.deepEqual(await seen({ sale: "a", type: "order.*" }), ["a order.held", "a order.paid"]);
    const two = await seen({ sale: "b", type: "sale.opened,order.held" });
    assert.deepEqual(two, ["b sale.opened", "b order.held"]);
    assert.deepEqual(await seen({ sale: "trial" }), []);
    const { events } = await readFeed(server, { rehearsal: true, type: "order.held" });
    assert.deepEqual(
      events.map((event) => event.rehearsal),
      [undefined, undefined, true],
    );

    const { next } = expectReply(await askFeed(server, { type: "order.refunded" }), 200);
    assert.deepEqual(await seen({ after: next, rehearsal: true }), []);
  });

  it("lets many wait for a matching event, while orders and exports go on", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const { events, next } = expectReply(await askFeed(server, { after: "now" }), 200);
    assert.deepEqual(events, []);
    const answers = await fillWithWaiters(server, { after: next, wait: 60, type: "order.paid" });

    const order = await server.buyer("ann").hold(sale);
    assert.match(await server.admin.read(`${sale.path}/orders.csv`), /,ann,held,/);
    await server.admin.pay(order);

    const types = (await answers()).map((reply) => typesOf(reply.body));
    assert.deepEqual(types, Array(WAITING_MAX).fill(["order.paid"]));
  });

  it("ends a wait when its time is up, or at once when the server stops", async (t) => {
    const server = await startServer(t);
    const asked = performance.now();
    const quiet = expectReply(await askFeed(server, { after: "now", wait: 1 }), 200);
    assert.ok(performance.now() - asked >= 1000);
    assert.deepEqual(quiet.events, []);

    const answers = await fillWithWaiters(server, { after: quiet.next, wait: 60 });
    const [replies] = await Promise.all([answers(), server.stop()]);
    assert.deepEqual(
      replies.map((reply) => reply.body),
      Array(WAITING_MAX).fill(quiet),
    );
  });

  it("bounds a page's bytes, and searches past any amount that is filtered out", async (t) => {
    const server = await startServer(t);
    const items = Array.from({ length: 200 }, (_, n) => ({
      id: `item-${n}`,
      name: "名".repeat(60),
      stock: 1,
      price: "1.00",
    }));
    const sale = await server.openSale({ items });
    for (let n = 0; n < 100; n++) expectReply(await sale.put({ title: `Take ${n}` }), 200);
    await sale.steer("close");

    // A page also ends after a second of reading.
    const page = await until(async () => {
      const reply = await askFeed(server, { limit: 10_000 });
      return reply.bytes.length > 4 << 20 && reply;
    }, "a full page");
    assert.ok(page.body.events.length < 100);
    const rest = await readFeed(server, { after: page.body.next });
    assert.equal(page.body.events.length + rest.events.length, 103);
    const found = expectReply(await askFeed(server, { type: "sale.closed" }), 200);
    assert.deepEqual(typesOf(found), ["sale.closed"]);
  });

  it(
    "refuses a cursor from another journal, or from history that a restore lost",
    SQLITE_ONLY,
    async (t) => {
      const [server, other] = await atOnce(2, () => startServer(t));
      const [sale] = await Promise.all([server.openSale(), other.openSale()]);
      const kept = (await readFeed(server)).next;
      const partWay = expectReply(await askFeed(server, { limit: 1 }), 200).next;
      for (const after of [kept, partWay]) {
        expectReply(await askFeed(other, { after }), 410, "cursor_lost");
      }

      await server.stop();
      copyFileSync(server.store, `${server.store}.copy`);
      await server.start();
      await server.buyer("ann").hold(sale);
      const lost = (await readFeed(server)).next;
      await server.stop();
      copyFileSync(`${server.store}.copy`, server.store);
      await server.start();

      expectReply(await askFeed(server, { after: lost, wait: 60 }), 410, "cursor_lost");
      for (const name of ["bob", "cy", "di"]) await server.buyer(name).hold(sale);
      expectReply(await askFeed(server, { after: lost }), 410, "cursor_lost");
      assert.equal((await readFeed(server, { after: kept })).events.length, 3);
    },
  );

  it("does not blame a good cursor for a damaged journal", SQLITE_ONLY, async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    await server.buyer("the-damaged-one").hold(sale);
    await server.restart();
    const bytes = readFileSync(server.store);
    bytes[bytes.indexOf("the-damaged-one")] ^= 1;
    writeFileSync(server.store, bytes, { flag: "r+" });

    const before = expectReply(await askFeed(server), 200);

    assert.deepEqual(typesOf(before), ["sale.defined", "sale.opened"]);
    expectReply(await askFeed(server, { after: before.next }), 503, "unavailable");
    expectReply(await server.admin.get(`${sale.path}/orders.csv`), 503, "unavailable");
  });

  it("names the parameter that is wrong", async (t) => {
    const server = await startServer(t);
    const wrong = [
      ["after", "12"],
      ["limit", 0],
      ["limit", 10_001],
      ["wait", 61],
      ["type", "order.payed"],
      ["type", ","],
      ["sale", "a,b"],
      ["rehearsal", "yes"],
    ];
    for (const pair of wrong) expectMistake(await askFeed(server, [pair]), pair[0]);
    expectMistake(await askFeed(server, "type=order.paid&type=order.held"), "type");
    assert.match(expectReply(await askFeed(server, { cursor: "x" }), 422).detail, /cursor/);
  });
});
