import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  atOnce,
  connect,
  expectReply,
  orderText,
  startServer,
  tally,
  until,
} from "../support/index.js";

const ONE = { quantity: 1 };

describe("retries", { concurrency: 4 }, () => {
  it("makes one order of one key sent 4 times at once", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 4 });

    const replies = await atOnce(4, () => server.buyer("ann").order(sale, ONE, "key"));

    assert.deepEqual(tally(replies), { 201: 1, 200: 3 });
    for (const reply of replies) assert.deepEqual(await sale.orders(), [reply.body]);
  });

  it("finds the order whose reply was lost", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 4 });
    const ann = server.buyer("ann");
    const connection = await connect(t, server);
    connection.socket.pause();
    connection.send(orderText(sale, ann, { "Idempotency-Key": "key" }));
    await until(async () => (await sale.counts()).held === 1);
    connection.socket.destroy();

    const replies = await atOnce(4, () => ann.order(sale, ONE, "key"));

    for (const reply of replies) assert.deepEqual(await sale.orders(), [expectReply(reply, 200)]);
  });

  it("finds it as it now stands, after a crash, a sell-out and the close", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 1 });
    const ann = server.buyer("ann");
    const paid = expectReply(await server.admin.pay(await ann.hold(sale, ONE, "key")), 200);

    await server.kill();
    await server.start();

    for (const reply of await atOnce(4, () => ann.order(sale, ONE, "key"))) {
      assert.deepEqual(expectReply(reply, 200), paid);
    }
    expectReply(await server.buyer("bob").order(sale, ONE, "key"), 409, "sold_out");
    await sale.steer("close");
    assert.deepEqual(expectReply(await ann.order(sale, ONE, "key"), 200), paid);
  });

  it("keeps a key to its own buyer and sale", async (t) => {
    const server = await startServer(t);
    const [sale, other] = await atOnce(2, () => server.openSale());

    const orders = [
      await server.buyer("ann").hold(sale, ONE, "key"),
      await server.buyer("bob").hold(sale, ONE, "key"),
      await server.buyer("ann").hold(other, ONE, "key"),
    ];

    assert.equal(new Set(orders.map((order) => order.id)).size, 3);
  });

  it("refuses a key with another basket, however each is spelled", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 4 });
    const ann = server.buyer("ann");
    await ann.hold(sale, ONE, "key");

    expectReply(await ann.order(sale, { lines: [{ item: "ga", quantity: 1 }] }, '"key"'), 200);
    expectReply(await ann.order(sale, { quantity: 2 }, "key"), 422, "key_reused");
  });

  it("does not remember a refusal, and does not revive a cancelled order", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 1 });
    const [ann, bob] = [server.buyer("ann"), server.buyer("bob")];
    const order = await ann.hold(sale, ONE, "ann's");
    expectReply(await bob.order(sale, ONE, "bob's"), 409, "sold_out");

    await ann.cancel(order);

    assert.equal(expectReply(await ann.order(sale, ONE, "ann's"), 200).status, "cancelled");
    await bob.hold(sale, ONE, "bob's");
  });

  it("needs a key of 1 to 255 printable characters", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const ann = server.buyer("ann");

    expectReply(await ann.post(sale.orderUrl, ONE), 400, "invalid_key");
    for (const key of ["", '""', "k".repeat(256), "clé"]) {
      expectReply(await ann.order(sale, ONE, key), 400, "invalid_key");
    }
    await ann.hold(sale, ONE, "k".repeat(255));
  });
});
