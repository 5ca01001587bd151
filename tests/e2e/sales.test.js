import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { atOnce, expectMistake, expectReply, fromNow, startServer } from "../support/index.js";

describe("running a sale", { concurrency: 4 }, () => {
  it("fills in the defaults, and takes back what it shows", async (t) => {
    const server = await startServer(t);
    const shown = await (await server.openSale({ id: "tour" })).show();

    const { limit_per_buyer, hold_seconds, grace_seconds, secret_url } = shown;
    assert.deepEqual(
      [limit_per_buyer, hold_seconds, grace_seconds, secret_url],
      [1, 600, 15, true],
    );
    assert.deepEqual(expectReply(await server.admin.putSale("tour", shown), 200), shown);
  });

  it("takes a definition as YAML, and reports a mistake with its line", async (t) => {
    const { admin } = await startServer(t);
    const yaml = [
      "title: 春季巡演",
      "opens_at: 2037-03-01T20:00:00+08:00",
      "currency: TWD",
      "items:",
      "  - {id: ga, stock: 5, price: 800}",
    ];
    const put = (lines) =>
      admin.putSale("tour", lines.join("\n"), { "content-type": "application/yaml" });

    assert.equal(expectMistake(await put([...yaml, "hold_secs: 60"]), "hold_secs").line, 6);
    assert.equal(expectReply(await put(yaml), 201).title, "春季巡演");
  });

  it("with If-Match, undoes nobody's change and brings no deleted sale back", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const { body, headers } = await server.admin.get(sale.path);
    const put = (changes) =>
      server.admin.putSale(sale.id, { ...body, ...changes }, { "if-match": headers.etag });
    const order = await server.buyer("ann").hold(sale);
    expectReply(await put({ title: "First" }), 200);
    expectReply(await put({ title: "Second" }), 412, "changed");
    assert.equal((await sale.show()).title, "First");

    expectReply(await server.buyer("ann").cancel(order), 200);
    expectReply(await sale.delete(), 204);
    expectReply(await put({}), 412, "changed");
  });

  it("keeps several sales apart", async (t) => {
    const server = await startServer(t);
    const sales = await atOnce(3, (n) => server.openSale({ stock: n + 1 }));

    await atOnce(30, (n) => server.buyer(`fan-${n % 10}`).order(sales[n % 3]));
    await sales[0].steer("close");
    await server.restart();

    const shown = await Promise.all(sales.map((sale) => sale.show()));
    assert.deepEqual(
      shown.map(({ phase, counts }) => [phase, counts.held]),
      [
        ["closed", 1],
        ["all_held", 2],
        ["all_held", 3],
      ],
    );
    await server.audit();
  });

  it("draws the order URL at the opening, and takes no other", async (t) => {
    const server = await startServer(t);
    const sale = await server.createSale({ opens_at: fromNow(3600) });
    const guess = (path) => server.buyer("ann").order({ orderUrl: `${sale.path}/orders${path}` });
    const page = await server.visitor.read(`/s/${sale.id}`);
    assert.equal((await sale.state()).order_url, undefined);
    assert.equal((await sale.show()).order_url, undefined);
    expectReply(await guess(`/${"0".repeat(32)}`), 404);

    await sale.put({ opens_at: fromNow(0) });
    await sale.opened();

    const secret = sale.orderUrl.slice(-32);
    const others = (await server.openSale()).orderUrl.slice(-32);
    for (const path of ["", `/${"0".repeat(32)}`, `/${others}`, `/${secret.slice(0, -1)}`]) {
      expectReply(await guess(path), 404);
    }
    assert.ok(!(page + (await server.visitor.read(`/s/${sale.id}`)) + server.log).includes(secret));
    await server.restart();
    await server.buyer("ann").hold(sale);
  });

  it("takes more stock, a new price and a new item mid-sale, and changes no order", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 1 });
    const order = await server.buyer("ann").hold(sale);

    const items = [
      { id: "vip", stock: 1, price: "90.00" },
      { id: "ga", stock: 2, price: "30.00" },
    ];
    expectReply(await sale.put({ items, hold_seconds: 60 }), 200);

    assert.equal(
      (await server.buyer("bob").hold(sale, { item: "ga", quantity: 1 })).total,
      "30.00",
    );
    await server.restart();
    assert.deepEqual(await server.admin.reload(order), order);
    assert.deepEqual(await sale.counts("ga"), { stock: 2, available: 0, held: 2, paid: 0 });
    await server.audit();
  });

  it("refuses an edit that contradicts its orders", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ limit_per_buyer: 3 });
    await server.buyer("ann").hold(sale, { quantity: 3 });
    const before = await sale.show();

    for (const change of [
      { stock: 2 },
      { capacity: 2 },
      { items: [{ id: "vip", stock: 9, price: "1" }] },
    ]) {
      expectReply(await sale.put(change), 409, "stock_below_sold");
    }
    for (const change of [{ currency: "EUR" }, { rehearsal: true }, { opens_at: fromNow(3600) }]) {
      expectReply(await sale.put(change), 409, "has_orders");
    }

    assert.deepEqual(await sale.show(), before);
    assert.equal(expectReply(await sale.put({ stock: 3 }), 200).phase, "all_held");
  });

  it("takes payments but no orders while paused", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const order = await server.buyer("ann").hold(sale);

    assert.deepEqual(await sale.steer("pause"), await sale.steer("pause"));

    assert.equal((await sale.state()).phase, "paused");
    assert.equal(
      expectReply(await server.buyer("bob").order(sale), 409, "not_open").phase,
      "paused",
    );
    expectReply(await server.admin.pay(order), 200);
    assert.deepEqual(await sale.steer("resume"), await sale.steer("resume"));
    await server.buyer("bob").hold(sale);
  });

  it("stays closed, while its holds are paid or expire", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const toPay = await server.buyer("ann").hold(sale);
    await sale.put({ hold_seconds: 1, grace_seconds: 0 });
    const toLapse = await server.buyer("bob").hold(sale);
    await sale.steer("pause");

    await sale.steer("close");

    expectReply(await server.admin.pay(toPay), 200);
    await sale.untilStatus(toLapse, "expired");
    expectReply(await server.admin.post(`${sale.path}/resume`), 409, "closed");
    expectReply(await server.admin.post(`${sale.path}/pause`), 409, "closed");
    assert.equal(expectReply(await sale.put({ closes_at: fromNow(3600) }), 200).phase, "closed");
    expectReply(await server.buyer("cy").order(sale), 409, "not_open");
  });

  it("is deleted only once no hold or refund is open, and frees its name", async (t) => {
    const server = await startServer(t);
    const { admin } = server;
    const sale = await server.openSale({ id: "tour", stock: 1 });
    const late = await server.buyer("ann").hold(sale);
    expectReply(await sale.delete(), 409, "has_open_orders");
    await admin.cancel(late);
    await admin.pay(await server.buyer("bob").hold(sale));
    await admin.pay(late);
    expectReply(await sale.delete(), 409, "has_open_orders");
    await admin.refund(late);

    expectReply(await sale.delete(), 204);

    expectReply(await server.visitor.get(`${sale.path}/state`), 404);
    expectReply(await server.visitor.get("/s/tour"), 404);
    const again = await server.openSale({ id: "tour", stock: 1 });
    await server.restart();
    expectReply(await server.buyer("bob").order(sale), 404);
    await server.buyer("bob").hold(again);
    expectReply(await admin.get(`/v1/orders/${late.id}`), 404);
    await server.audit();
  });
});
