// Finished sales that have left memory, filters on the list of sales, and --retention.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openStream } from "../support/events-stream.js";
import { atOnce, expectMistake, expectReply, startServer, until } from "../support/index.js";
import { getChallenge } from "../support/screening.js";
import { newJournal, STORES } from "../support/stores.js";
import { SITE_KEY, startTurnstile } from "../support/turnstile.js";

const FILLERS = 1200; // More than stay in memory.
const OVER = { closes_at: "2020-01-02T00:00:00Z" };

async function crowdOut(server) {
  for (let done = 0; done < FILLERS; done += 100) {
    await atOnce(100, () => server.createSale(OVER));
  }
}

async function names(server, query) {
  return (await server.admin.readAll("/v1/sales", "sales", query)).map(({ id }) => id);
}

async function soldAndClosed(server, id) {
  const sale = await server.openSale({ id });
  const order = await server.buyer("ann").hold(sale, { quantity: 1, address: "1 Long Road" });
  expectReply(await server.admin.pay(order), 200);
  await sale.steer("close");
  return { sale, order };
}

test("finished sales that have left memory", async (t) => {
  const server = await startServer(t);
  const { order } = await soldAndClosed(server, "old-sold");
  const [paged, polled, streamed, guested] = [
    await server.createSale({ ...OVER, id: "old-paged" }),
    await server.createSale(OVER),
    await server.createSale(OVER),
    await server.createSale({ ...OVER, guests: true, challenge: { type: "work", bits: 8 } }),
  ];
  await server.openSale({ id: "live" });
  await crowdOut(server);

  await t.test("still have a page, a state, a stream and a challenge", async () => {
    assert.equal((await fetch(paged.pageUrl)).status, 200);
    assert.equal((await polled.state()).phase, "closed");
    const stream = await openStream(t, server.buyer("bo"), streamed);
    await stream.until("state", ({ phase }) => phase === "closed");
    stream.close();
    assert.equal((await getChallenge(server.visitor, guested)).type, "work");
    expectReply(await server.visitor.get("/v1/sales/never/state"), 404);
  });

  await t.test("are each listed once, and can be filtered", async () => {
    const all = await names(server, { limit: 500 });
    assert.equal(all.length, FILLERS + 6);
    assert.equal(new Set(all).size, all.length);
    assert.deepEqual(await names(server, { phase: "open,paused" }), ["live"]);
    const old = await names(server, { phase: "closed", prefix: "old-" });
    assert.deepEqual(old, ["old-sold", "old-paged"]);
    expectMistake(await server.admin.get("/v1/sales?phase=open,"), "phase");
  });

  await t.test("are searched and erased from, but get no extension", async () => {
    await server.restart();
    const extended = await server.admin.post("/v1/holds/extend", { seconds: 60 });
    assert.equal(expectReply(extended, 200).sales, 1);
    const found = await server.admin.readAll("/v1/orders", "orders", { buyer: "ann" });
    assert.equal(found.length, 1);
    const erased = await server.admin.post("/v1/erasures", { buyer: "ann" });
    assert.equal(expectReply(erased, 200).orders, 1);
    assert.ok(!(await server.admin.reload(order)).address);
  });
});

test("--retention deletes finished sales, except while a refund is due", async (t) => {
  const server = await startServer(t);
  const { order: sold } = await soldAndClosed(server, "sold");
  const owing = await server.openSale({ id: "owing", stock: 1 });
  const late = await server.buyer("bo").hold(owing);
  expectReply(await server.admin.cancel(late), 200);
  expectReply(await server.admin.pay(await server.buyer("cy").hold(owing)), 200);
  await owing.steer("close");
  await server.admin.pay(late);
  assert.equal((await server.admin.reload(late)).status, "refund_due");
  await server.openSale({ id: "live" });
  await crowdOut(server);

  await server.restart({ flags: ["--retention", "1h"] });
  assert.equal((await names(server, { limit: 1000 })).length, FILLERS + 3);
  await server.restart({ flags: ["--retention", "1s"] });
  await until(async () => (await names(server, { limit: 1000 })).length <= 2);
  assert.deepEqual(await names(server), ["owing", "live"]);
  expectReply(await server.admin.get(`/v1/orders/${sold.id}`), 404);

  expectReply(await server.admin.refund(late), 200);
  await until(async () => (await names(server)).length === 1);
  await until(async () => (await server.admin.read("/v1/erasures")).sales === 0);
  await server.restart();
  assert.deepEqual(await names(server), ["live"]);
  await server.audit();
});

test("a node that is cut off from its store stops showing what it last knew", async (t) => {
  const redis = await STORES.redis.start(t);
  const server = await startServer(t, { store: await newJournal(redis.url) });
  const sale = await server.openSale();
  const key = await server.admin.makeKey("desk", "support");
  const withKey = { Authorization: `Bearer ${key.token}` };
  const stream = await openStream(t, server.buyer("ann"), sale);
  await stream.until("state");

  await redis.stop();
  await stream.untilEnded();
  expectReply(await server.visitor.get(`${sale.path}/state`), 503);
  expectReply(await server.admin.get("/v1/lost", withKey), 503);
  await redis.start();
  await server.untilReady();
  assert.equal((await sale.state()).phase, "open");
});

test("Turnstile is asked only about a real challenge, and once at a time for a buyer", async (t) => {
  const turnstile = await startTurnstile(t);
  const server = await startServer(t, { env: turnstile.env });
  const sale = await server.openSale({ challenge: { type: "turnstile", site_key: SITE_KEY } });
  const ann = server.buyer("ann");
  const handIn = (challenge) => ann.post(`${sale.path}/pass`, { challenge, solution: "token" });
  const { challenge } = await getChallenge(ann, sale);
  expectReply(await handIn("A".repeat(challenge.length)), 403, "challenge_failed");
  assert.equal(turnstile.calls, 0);

  const asked = new Promise((resolve) => (turnstile.intercept = resolve));
  const first = handIn(challenge);
  const response = await asked;
  expectReply(await handIn(challenge), 503);
  response.end('{"success":false,"error-codes":["invalid-input-response"]}');
  expectReply(await first, 403, "challenge_failed");
  assert.equal(turnstile.calls, 1);
});
