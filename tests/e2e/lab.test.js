// The lab's strategies do what their files say, and its check can tell when one oversells.
import assert from "node:assert/strict";
import { test } from "node:test";
import { durablePostgres } from "../../lab/stores.js";
import { startStrategy, STRATEGIES } from "../../lab/strategies.js";
import { oversold } from "../../lab/systems.js";
import { atOnce, buyerToken, tally, until } from "../support/index.js";

async function order(lab, buyer, token = buyerToken(buyer)) {
  const headers = { authorization: `Bearer ${token}` };
  const reply = await fetch(`${lab.url}/orders`, { method: "POST", headers });
  return { status: reply.status, body: await reply.json() };
}

async function insist(lab, buyer) {
  for (;;) {
    const reply = await order(lab, buyer);
    if (reply.body.code !== "conflict") return reply;
  }
}

/** Holds the stock's row until `count` buyers are all waiting for it, and gives their replies. */
async function race(postgres, lab, count) {
  const sessions = async (condition) =>
    Number(await postgres.run(`SELECT count(*) FROM pg_stat_activity WHERE ${condition}`));
  await postgres.run("DROP TABLE IF EXISTS go; CREATE TABLE go ()");
  const holding = postgres.run(`DO $$ BEGIN
    PERFORM FROM stock FOR UPDATE;
    SET application_name = holder;
    WHILE NOT EXISTS (SELECT FROM go) LOOP PERFORM pg_sleep(0.01); END LOOP;
  END $$`);
  await until(() => sessions("application_name = 'holder' AND state = 'active'"), "the lock");
  const replies = atOnce(count, (n) => order(lab, `buyer-${n}`));
  await until(async () => (await sessions("wait_event_type = 'Lock'")) === count, "the buyers");
  await Promise.all([postgres.run("INSERT INTO go DEFAULT VALUES"), holding]);
  return tally(await replies);
}

test("the lab", async (t) => {
  const postgres = await durablePostgres(t);
  const start = (t, name, options) => startStrategy(t, name, { postgres, pool: 4, ...options });

  for (const name of Object.keys(STRATEGIES).filter((name) => !STRATEGIES[name].oversells)) {
    await t.test(`${name} sells a crowd exactly the stock`, async (t) => {
      const lab = await start(t, name, { stock: 10, cap: 20 });
      const replies = await atOnce(40, (n) => insist(lab, `o'buyer-${n}`));
      assert.deepEqual(tally(replies), { 201: 10, sold_out: 30 });
      assert.equal(await oversold(lab, 10), 0);
    });
  }

  await t.test("the check catches the unguarded strategy selling one unit 4 times", async (t) => {
    const lab = await start(t, "unguarded", { stock: 1 });
    assert.deepEqual(await race(postgres, lab, 4), { 201: 4 });
    assert.equal(await oversold(lab, 4), 3);
  });

  await t.test("in the same race, the row lock sells it once", async (t) => {
    const lab = await start(t, "row_lock", { stock: 1 });
    assert.deepEqual(await race(postgres, lab, 4), { 201: 1, sold_out: 3 });
  });

  await t.test("a version check refuses the race's losers, though there is stock", async (t) => {
    const lab = await start(t, "optimistic", { stock: 10 });
    assert.deepEqual(await race(postgres, lab, 4), { 201: 1, conflict: 3 });
  });

  await t.test("with retries they all win, and their conflicts are counted", async (t) => {
    const lab = await start(t, "optimistic_retry", { stock: 10 });
    assert.deepEqual(await race(postgres, lab, 4), { 201: 4 });
    assert.ok((await lab.retries()) >= 3);
  });

  await t.test("redis_first gives the unit back when the order cannot be written", async (t) => {
    const lab = await start(t, "redis_first", { stock: 1 });
    await postgres.run("ALTER TABLE orders ADD CHECK (buyer <> 'ann')");
    assert.equal((await order(lab, "ann")).status, 503);
    assert.deepEqual(await lab.count(), { orders: 0, taken: 0 });

    assert.equal((await order(lab, "bob")).status, 201);
    const pending = "SELECT buyer FROM orders WHERE status = 'pending' AND expires_at > now()";
    assert.equal(await postgres.run(pending), "bob");
  });

  await t.test("entry_cap lets no more than its cap reach the counter", async (t) => {
    const lab = await start(t, "entry_cap", { stock: 10, cap: 3 });
    assert.deepEqual(tally(await atOnce(8, (n) => order(lab, `${n}`))), { 201: 3, sold_out: 5 });
    assert.deepEqual(await lab.count(), { orders: 3, taken: 3 });
  });

  await t.test("a forged token buys nothing", async (t) => {
    const lab = await start(t, "prepared_update", { stock: 1 });
    const forged = buyerToken("ann", {}, { secret: "another secret" });
    assert.equal((await order(lab, "ann", forged)).status, 401);
    assert.deepEqual(await lab.count(), { orders: 0, taken: 0 });
  });
});
