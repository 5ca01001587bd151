import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { definition, expectMistake, expectReply, startServer } from "../support/index.js";

describe("bad input", { concurrency: 4 }, () => {
  it("refuses an order that is not a JSON object", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const notUtf8 = Buffer.from('{"quantity":1,"address":"\xff"}', "latin1");

    for (const body of [
      "quantity=1",
      '{"quantity":1',
      '{"quantity":1}}',
      '{"quantity":1,"quantity":2}',
      "[".repeat(4000),
      notUtf8,
    ]) {
      expectReply(await server.buyer("ann").order(sale, body), 400, "malformed");
    }
    assert.deepEqual(await sale.orders(), []);
  });

  it("names the field that is wrong in an order", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const line = { item: "ga", quantity: 1 };

    for (const [field, body] of [
      ["quantity", {}],
      ...[0, -1, 1.5, "one", null, 1_000_001, 2 ** 32 + 1].map((quantity) => [
        "quantity",
        { quantity },
      ]),
      ["price", { quantity: 1, price: "0.01" }],
      ["address", { quantity: 1, address: "a".repeat(1001) }],
      ["payment_method", { quantity: 1, payment_method: "a".repeat(65) }],
      ["lines", { lines: [] }],
      ["lines", { lines: Array(21).fill(line) }],
      ["lines[0].quantity", { lines: [{ ...line, quantity: 0 }] }],
    ]) {
      expectMistake(await server.buyer("ann").order(sale, body), field);
    }
    assert.deepEqual(await sale.orders(), []);
  });

  it("names the field that is wrong in a call from the shop", async (t) => {
    const server = await startServer(t);
    const shop = server.admin;
    const sale = await server.openSale();
    const order = await server.buyer("ann").hold(sale);

    expectMistake(await shop.pay(order, {}), "payment_id");
    expectMistake(await shop.pay(order, { payment_id: "" }), "payment_id");
    expectMistake(await shop.pay(order, { payment_id: "p".repeat(256) }), "payment_id");
    expectMistake(await shop.pay(order, { payment_id: "p", amount: "much" }), "amount");
    expectMistake(await shop.extend(order, { seconds: -1 }), "seconds");
    expectMistake(await shop.extend(order, { expires_at: "soon" }), "expires_at");
    expectMistake(await shop.refund(order, { restock: "no" }), "restock");
    for (const [field, value] of [
      ["limit", 0],
      ["limit", 1001],
      ["status", "lost"],
      ["after", "?"],
    ]) {
      expectMistake(await shop.get(`${sale.path}/orders?${field}=${value}`), field);
    }
    assert.deepEqual(await shop.reload(order), order);
  });

  it("names the field that is wrong in a definition, and keeps the old one", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const before = await sale.show();

    for (const [field, change] of [
      ["title", { title: undefined }],
      ["id", { id: "another" }],
      ["currency", { currency: "dollars" }],
      ["closes_at", { closes_at: "2019-01-01T00:00:00Z" }],
      ["hold_seconds", { hold_seconds: 0 }],
      ["limit", { limit: 2 }],
      ["checkout_url", { checkout_url: "javascript:void(0)" }],
      ["items", { items: [] }],
      ["items[0].stock", { stock: -1 }],
      ["items[0].price", { price: "1.005" }],
    ]) {
      expectMistake(await sale.put(change), field);
    }
    assert.deepEqual(await sale.show(), before);
  });

  it("takes a sale's name of 64 bytes, and none longer or with odd characters", async (t) => {
    const server = await startServer(t);

    for (const name of ["n".repeat(65), "two%20words", "%22"]) {
      expectReply(await server.admin.putSale(name, definition()), 422, "invalid");
      expectReply(await server.visitor.get(`/v1/sales/${name}/state`), 404);
    }
    await server.buyer("ann").hold(await server.openSale({ id: "n".repeat(64) }));
  });

  it("tells a wrong method from a wrong path", async (t) => {
    const { visitor } = await startServer(t);

    expectReply(await visitor.get("/v1/nothing"), 404);
    const reply = await visitor.request("DELETE", "/v1/sales/tour/state");
    expectReply(reply, 405);
    assert.match(reply.headers.allow, /GET/);
  });
});
