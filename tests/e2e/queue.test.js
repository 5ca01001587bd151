import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, it } from "node:test";
import { atOnce, expectReply, fromNow, run, startServer, tally, until } from "../support/index.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest();

async function joinInTurn(server, sale, count) {
  const buyers = Array.from({ length: count }, (_, n) => server.buyer(`b${n}`));
  for (const buyer of buyers) await buyer.join(sale);
  return buyers;
}

/** The draw as docs/gate.md describes it. */
function rankOf(seed, count, place) {
  let bits = 4n;
  while (4n ** bits < count) bits++;
  const word = (number) => BigInt.asUintN(64, number);
  const halves = [BigInt(place) % 2n ** bits, BigInt(place) >> bits];
  for (let round = 0; round < 16; round++) {
    const numbers = Buffer.from(Uint32Array.of(count, round).buffer);
    const key = sha256(Buffer.concat([seed, numbers])).readBigUInt64LE();
    let x = word(key + halves[1 - (round % 2)] * 0x9e3779b97f4a7c15n);
    x = word((x ^ (x >> 30n)) * 0xbf58476d1ce4e5b9n);
    x = word((x ^ (x >> 27n)) * 0x94d049bb133111ebn);
    halves[round % 2] ^= (x ^ (x >> 31n)) >> (64n - bits);
  }
  const rank = Number((halves[1] << bits) | halves[0]);
  return rank < count ? rank : rankOf(seed, count, rank);
}

describe("the waiting room", { concurrency: 4 }, () => {
  it("lets in 25 for 20 units, keeps places through kill -9, and serves its waiting list", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 20, queue: { method: "arrival" } });
    const buyers = await joinInTurn(server, sale, 30);
    await server.kill();
    await server.start();

    const replies = await Promise.all(buyers.map((buyer) => buyer.order(sale)));
    assert.deepEqual(tally(replies), { 201: 20, sold_out: 5, not_admitted: 5 });
    assert.equal((await buyers[27].place(sale)).position, 3);

    await server.admin.cancel(replies.find((reply) => reply.status === 201).body);
    assert.equal((await buyers[25].place(sale)).status, "admitted");
    await buyers[25].hold(sale);
    assert.equal(await buyers[25].place(sale), null);
    await server.audit();
  });

  it("gives no advantage for coming early, 20 tabs, or joining again after a bad draw", async (t) => {
    const server = await startServer(t);
    const queue = { spare_buyers: 0 };
    const sale = await server.createSale({ stock: 1, opens_at: fromNow(3600), queue });
    const { commitment, seed: hidden } = (await sale.state()).queue;
    assert.equal(hidden, undefined);
    const buyers = [...(await joinInTurn(server, sale, 29)), server.buyer("twenty-tabs")];
    assert.deepEqual(tally(await atOnce(20, () => buyers[29].askToJoin(sale))), {
      201: 1,
      200: 19,
    });

    await sale.put({ opens_at: fromNow(0) });
    await sale.opened();
    const drawn = (await sale.state()).queue;
    const seed = Buffer.from(drawn.seed, "hex");
    assert.deepEqual([sha256(seed).toString("hex"), drawn.shuffled], [commitment, 30]);
    const ranks = await Promise.all(
      buyers.map(async (buyer) => (await buyer.place(sale)).position ?? 0),
    );
    assert.deepEqual(
      ranks,
      buyers.map((_, place) => rankOf(seed, 30, place)),
    );

    const unlucky = buyers[ranks.indexOf(20)];
    assert.equal(expectReply(await unlucky.askToJoin(sale), 200).position, 20);
    await unlucky.leave(sale);
    assert.equal((await unlucky.join(sale)).position, 29);

    const { stdout } = await run(["audit", "--store", server.store, "--json"]);
    assert.deepEqual(JSON.parse(stdout).sales[0].draw, {
      shuffled: 30,
      seed: drawn.seed,
      commitment,
    });
  });

  it("takes nobody early by arrival, and an admission is of no use to another", async (t) => {
    const server = await startServer(t);
    const queue = { method: "arrival", spare_buyers: 0 };
    const sale = await server.createSale({ stock: 1, opens_at: fromNow(3600), queue });
    const [ann, friend] = [server.buyer("ann"), server.buyer("friend")];
    expectReply(await ann.askToJoin(sale), 409, "not_open");

    await sale.put({ opens_at: fromNow(0) });
    await sale.opened();
    assert.equal((await ann.join(sale)).status, "admitted");
    expectReply(await friend.order(sale, { quantity: 1 }, "anns-key"), 409, "not_admitted");
    await server.admin.pay(await ann.hold(sale, { quantity: 1 }, "anns-key"));
    assert.equal(expectReply(await friend.askToJoin(sale), 409, "sold_out").may_return, false);
  });

  it("skips those who left, and writes nothing for polls", async (t) => {
    const server = await startServer(t);
    const queue = { method: "arrival", spare_buyers: 0, away_seconds: 2 };
    const sale = await server.openSale({ stock: 1, queue });
    const [first] = await joinInTurn(server, sale, 1);
    const order = await first.hold(sale);
    await atOnce(200, (n) => server.buyer(`gone${n}`).join(sale));
    const stays = server.buyer("stays");
    await stays.join(sale);

    const head = async () => (await server.admin.read("/v1/events?after=now")).next;
    const before = await head();
    for (let poll = 0; poll < 10; poll++) assert.equal((await stays.place(sale)).position, 201);
    assert.equal(await head(), before);

    await first.cancel(order);
    await until(async () => (await stays.place(sale)).status === "admitted");
    await server.audit();
  });
});
