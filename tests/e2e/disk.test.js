import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { atOnce, expectReply, startServerOnFaultyDisk, tally } from "../support/index.js";

const ONE = { quantity: 1 };

describe("the disk", { concurrency: 4 }, () => {
  it("has an order before anyone hears of it", async (t) => {
    const { server, disk } = await startServerOnFaultyDisk(t);
    const sale = await server.openSale({ stock: 1 });
    const ann = server.buyer("ann");
    const heard = [];
    const listen = (request) => request.then((answer) => (heard.push(answer), answer));

    disk.begin("stalled");
    const ordering = listen(ann.order(sale, ONE, "key"));
    await disk.untilSyncWaits();
    const others = [
      ann.order(sale, ONE, "key"),
      server.buyer("bob").order(sale),
      ann.orders(sale),
      sale.counts(),
    ].map(listen);

    // Each round trip is a chance for a reply that was sent too soon to arrive.
    for (let trip = 0; trip < 50; trip++) {
      assert.deepEqual((await sale.state()).items, [{ id: "ga", status: "available", left: 1 }]);
    }
    assert.deepEqual(heard, []);

    disk.end("stalled");
    const order = expectReply(await ordering, 201);
    const [retry, loser, own, counts] = await Promise.all(others);
    assert.deepEqual(
      [retry.body, loser.body.code, own, counts.held],
      [order, "sold_out", [order], 1],
    );
  });

  for (const [fault, trouble] of [
    ["full", "is full"],
    ["failing", "fails to sync"],
  ]) {
    it(`stops sales while it ${trouble}, and selling resumes with nothing lost`, async (t) => {
      const { server, disk } = await startServerOnFaultyDisk(t);
      const sale = await server.openSale({ stock: 30 });
      const earlier = await server.buyer("ann").hold(sale);
      const rush = () => atOnce(20, (n) => server.buyer(`fan-${n}`).order(sale, ONE, "key"));

      disk.begin(fault);
      assert.deepEqual(tally(await rush()), { unavailable: 20 });
      expectReply(await server.admin.pay(earlier), 503, "unavailable");
      expectReply(await server.admin.get("/readyz"), 503);
      expectReply(await server.admin.get("/healthz"), 200);
      assert.deepEqual(await sale.orders(), [earlier]);

      disk.end(fault);
      await server.untilReady();
      const retried = await rush();
      assert.ok(retried.every((reply) => reply.body.status === "held"));
      expectReply(await server.admin.pay(earlier), 200);

      await server.kill();
      await server.start();
      assert.deepEqual(await sale.counts(), { stock: 30, available: 9, held: 20, paid: 1 });
      await server.audit();
    });

    it(`keeps a retry safe when it ${trouble} and the server then crashes`, async (t) => {
      const { server, disk } = await startServerOnFaultyDisk(t);
      const sale = await server.openSale({ limit_per_buyer: 5 });
      const ann = server.buyer("ann");
      const earlier = await ann.hold(sale);
      disk.begin(fault);
      expectReply(await ann.order(sale, ONE, "key"), 503, "unavailable");

      await server.kill();
      disk.end(fault);
      await server.start();

      const retried = await ann.order(sale, ONE, "key");
      assert.deepEqual(await sale.orders(), [earlier, retried.body]);
      await server.audit();
    });
  }

  it("is not touched by a refusal", async (t) => {
    const { server, disk } = await startServerOnFaultyDisk(t);
    const sale = await server.openSale({ stock: 1 });
    await server.buyer("ann").hold(sale);

    disk.begin("full");

    const replies = await atOnce(50, (n) => server.buyer(`fan-${n}`).order(sale));
    assert.deepEqual(tally(replies), { sold_out: 50 });
    disk.end("full");
  });
});
