import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { atOnce, expectReply, startServer, tally } from "../support/index.js";

describe("finding and editing orders", { concurrency: 4 }, () => {
  it("shows buyers their own orders, newest first, and nobody else's", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 2 });
    const [ann, bob] = [server.buyer("ann"), server.buyer("bob")];
    const [first, second] = [await ann.hold(sale), await ann.hold(sale)];

    assert.deepEqual(await ann.orders(sale), [second, first]);
    assert.deepEqual(await bob.orders(sale), []);
    expectReply(await bob.get(`/v1/orders/${first.id}`), 404);
    expectReply(await bob.cancel(first), 404);
    expectReply(await bob.edit(first, { address: "elsewhere" }), 404);
    assert.deepEqual(await ann.reload(first), first);
  });

  it("finds no order by an id that is nearly right", async (t) => {
    const server = await startServer(t);
    const { id } = await server.buyer("ann").hold(await server.openSale());
    const altered = [...id].map(
      (digit, at) => id.slice(0, at) + (digit === "0" ? "1" : "0") + id.slice(at + 1),
    );

    for (const wrong of [...altered, id.slice(1), `${id}0`, "z".repeat(32)]) {
      expectReply(await server.admin.get(`/v1/orders/${wrong}`), 404);
    }
  });

  it("takes delivery details from the request, else the token, else leaves them empty", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 2 });
    const ann = server.buyer("ann", { address: "1 Main St", payment_method: "card" });
    const details = ({ address, payment_method }) => [address, payment_method];

    assert.deepEqual(details(await ann.hold(sale)), ["1 Main St", "card"]);
    assert.deepEqual(details(await ann.hold(sale, { quantity: 1, address: "Pier 2" })), [
      "Pier 2",
      "card",
    ]);
    assert.deepEqual(details(await server.buyer("bob").hold(sale)), ["", ""]);
  });

  it("keeps details that are set afterwards, letter for letter", async (t) => {
    const server = await startServer(t);
    const ann = server.buyer('安 "ann" <a@example.com>');
    const order = await ann.hold(await server.openSale());
    const address = '台北市信義路 7 號\n"Rear" door \\ <b>🎫</b>';

    expectReply(await ann.edit(order, { address }), 200);
    await server.admin.pay(order);
    expectReply(await ann.edit(order, { payment_method: "transfer" }), 200);
    await server.restart();

    const kept = await ann.reload(order);
    assert.deepEqual(
      [kept.buyer, kept.address, kept.payment_method, kept.version],
      [ann.name, address, "transfer", 4],
    );
  });

  it("lets no stale edit undo a newer one, and edits no ended order", async (t) => {
    const server = await startServer(t);
    const ann = server.buyer("ann");
    const order = await ann.hold(await server.openSale());
    const edit = (address) => ann.edit(order, { address, version: order.version });

    const edited = expectReply(await edit("new"), 200);

    assert.deepEqual(expectReply(await edit("new"), 200), edited);
    assert.deepEqual(expectReply(await edit("old"), 409, "stale_version").order, edited);
    await ann.cancel(order);
    expectReply(await ann.edit(order, { address: "late" }), 409, "order_ended");
  });

  it("takes 20 edits of an order, and no more", async (t) => {
    const server = await startServer(t);
    const ann = server.buyer("ann");
    const order = await ann.hold(await server.openSale());

    const replies = await atOnce(25, (n) => ann.edit(order, { address: `Flat ${n}` }));

    assert.deepEqual(tally(replies), { 200: 20, too_many_edits: 5 });
  });

  it("lists a sale's orders in pages, by buyer, status or payment", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 4 });
    const orders = [];
    for (let n = 0; n < 7; n++) orders.push(await server.buyer(n % 2 ? "a&b c" : "ann").hold(sale));
    await server.admin.pay(orders[1], { payment_id: "pi/1" });
    await server.admin.pay(orders[4]);
    const found = async (query) =>
      (await sale.orders({ limit: 2, ...query })).map(({ id }) =>
        orders.findIndex((order) => order.id === id),
      );

    assert.equal((await server.admin.read(`${sale.path}/orders?limit=2`)).orders.length, 2);
    assert.deepEqual(await found({}), [0, 1, 2, 3, 4, 5, 6]);
    assert.deepEqual(await found({ buyer: "a&b c" }), [1, 3, 5]);
    assert.deepEqual(await found({ status: "paid" }), [1, 4]);
    assert.deepEqual(await found({ status: "held", buyer: "ann" }), [0, 2, 6]);
    assert.deepEqual(await found({ payment_id: "pi/1" }), [1]);
    assert.deepEqual(await found({ buyer: "nobody" }), []);
  });

  it("lists the sales in pages", async (t) => {
    const server = await startServer(t);
    const sales = [];
    for (let n = 0; n < 5; n++) sales.push(await server.openSale());
    await sales[2].delete();

    const listed = await server.admin.readAll("/v1/sales", "sales", { limit: 2 });

    assert.deepEqual(
      listed.map((sale) => sale.id),
      ["sale-1", "sale-2", "sale-4", "sale-5"],
    );
  });
});
