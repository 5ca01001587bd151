import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { atOnce, Crowd, expectReply, startServer } from "../support/index.js";

describe("a crash", { concurrency: 4 }, () => {
  it("by kill -9 under load, time after time, loses no acknowledged order or payment", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 1_000_000 });
    const crowd = new Crowd(sale);

    for (const orders of [20, 300, 700]) {
      await crowd.shopUntil(orders, () => server.kill());
      await server.audit();
      await server.start();

      const kept = await crowd.checkNothingLost();
      assert.equal((await sale.counts()).available, 1_000_000 - kept.length);
    }
  });

  it("leaves every kind of order, and the sale, as they were", async (t) => {
    const server = await startServer(t);
    const shop = server.admin;
    const sale = await server.openSale({ stock: 4 });
    const hold = (name) => server.buyer(name, { address: `${name}'s house` }).hold(sale);
    const [late, cancelled, refunded, paid] = await atOnce(4, (n) => hold(`fan-${n}`));
    await Promise.all([
      shop.cancel(late),
      shop.cancel(cancelled),
      shop.pay(refunded),
      shop.pay(paid),
    ]);
    await shop.refund(refunded, { restock: false });
    await shop.extend(await hold("extended"), { seconds: 9000 });
    await hold("held");
    expectReply(await shop.pay(late), 409, "refund_due");
    await sale.steer("pause");
    const before = [await sale.show(), await sale.orders()];

    await server.kill();
    await server.start();

    assert.deepEqual([await sale.show(), await sale.orders()], before);
    await server.audit();
  });
});
