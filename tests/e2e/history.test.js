import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { history, readFeed } from "../support/events.js";
import { atOnce, expectReply, startServer } from "../support/index.js";

describe("an order's history", { concurrency: 2 }, () => {
  it("has each of its changes and no other order's, as the feed has them", async (t) => {
    const server = await startServer(t);
    const [sale, other] = await atOnce(2, () => server.openSale());
    const ann = server.buyer("ann");
    const order = await ann.hold(sale);
    await ann.hold(other);
    await server.admin.extend(order, { seconds: 9000 });
    await server.admin.pay(await server.buyer("bob").hold(sale));
    await server.admin.pay(order);
    await server.admin.refund(order);

    const events = await history(server, order);

    assert.deepEqual(
      events.map(({ type, data }) => `${data.version} ${type}`),
      ["1 order.held", "2 order.extended", "3 order.paid", "4 order.refunded"],
    );
    const inFeed = (await readFeed(server)).events.filter(({ data }) => data.id === order.id);
    assert.deepEqual(events, inFeed);
  });

  it("is not found with a wrong id or secret, or once its sale is deleted", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ price: "0", rehearsal: true });
    const order = await server.buyer("ann").hold(sale);
    const ask = (id) => server.admin.get(`/v1/orders/${id}/events`);
    const changedAt = (at) =>
      order.id.slice(0, at) + (order.id[at] === "7" ? "8" : "7") + order.id.slice(at + 1);

    assert.equal((await history(server, order)).length, 1);
    for (const id of ["x", "0".repeat(32), changedAt(7), changedAt(15), changedAt(31)]) {
      expectReply(await ask(id), 404, "not_found");
    }
    expectReply(await sale.delete(), 204);
    expectReply(await ask(order.id), 404, "not_found");
  });
});
