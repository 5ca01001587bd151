import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  atOnce,
  connect,
  expectReply,
  orderText,
  requestText,
  startServer,
  until,
} from "../support/index.js";

describe("HTTP", { concurrency: 4 }, () => {
  it("answers pipelined requests in order, each seeing those before it", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 1 });
    const connection = await connect(t, server);
    const requests = [
      orderText(sale, server.buyer("ann")),
      requestText("GET", "/nothing"),
      orderText(sale, server.buyer("bob")),
    ];

    connection.send(requests.join(""));

    for (const status of [201, 404, 409])
      expectReply(await connection.reply(requests.shift()), status);
  });

  it("takes an order in chunks, sent a few bytes at a time", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const connection = await connect(t, server);
    const chunked = { "Content-Length": undefined, "Transfer-Encoding": "chunked" };
    const body = '5\r\n{"qua\r\n9\r\nntity":1}\r\n0\r\n\r\n';
    const request = orderText(sale, server.buyer("ann"), chunked, body);

    for (const piece of request.match(/.{1,7}/gs)) {
      connection.send(piece);
      await sale.state(); // Gives the server a turn to read the piece by itself.
    }

    expectReply(await connection.reply(request), 201);
  });

  it("refuses a request that could be read in two ways, and hangs up", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const order = (headers) => orderText(sale, server.buyer("ann"), headers);

    for (const request of [
      "not HTTP at all\r\n\r\n",
      order({ "Transfer-Encoding": "chunked" }),
      order({ "content-length": 3 }),
      order({ Note: "folded\r\n onto two lines" }),
      order({ Note: "a bare\rreturn" }),
      order({ "idempotency-key": "a second one" }),
    ]) {
      const connection = await connect(t, server);
      expectReply(await connection.ask(request), 400, "malformed");
      await until(() => connection.isClosed);
    }
    assert.deepEqual(await sale.orders(), []);
  });

  it("takes a browser's large head, and refuses a huge one", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const withCookie = (bytes) =>
      server.visitor.get(`${sale.path}/state`, { cookie: "c".repeat(bytes) });

    expectReply(await withCookie(12_000), 200);
    expectReply(await withCookie(100_000), 431);
  });

  it("refuses a huge body without waiting for it", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const connection = await connect(t, server);

    const announced = orderText(sale, server.buyer("ann"), { "Content-Length": 10 ** 10 });

    expectReply(await connection.ask(announced), 413);
    expectReply(await sale.put({ description: "d".repeat(1_200_000) }), 413);
  });

  it("gives up on a client that drips its request", async (t) => {
    const server = await startServer(t, { flags: ["--request-timeout", "1"] });
    const connection = await connect(t, server);
    const start = "GET /s/tour HTTP/1.1\r\nHost: onsale.test\r\nDrip: ";

    connection.send(start);
    const drip = setInterval(() => connection.send("."), 100);
    t.after(() => clearInterval(drip));

    expectReply(await connection.reply(start), 408);
    await until(() => connection.isClosed);

    // The server outlives the first, and times out another.
    expectReply(await (await connect(t, server)).ask(start), 408);
  });

  it("sells nothing to a client that stops in the middle of its body", async (t) => {
    const server = await startServer(t, { flags: ["--request-timeout", "1"] });
    const sale = await server.openSale();
    const connection = await connect(t, server);

    expectReply(await connection.ask(orderText(sale, server.buyer("ann")).slice(0, -1)), 408);

    assert.deepEqual(await sale.orders(), []);
  });

  it("hangs up on a client that stays silent, before or after a request", async (t) => {
    const server = await startServer(t, {
      flags: ["--idle-timeout", "3"],
    });
    const [silent, idle] = await atOnce(2, () => connect(t, server));

    expectReply(await idle.ask(requestText("GET", "/s/tour")), 404);

    await until(() => silent.isClosed && idle.isClosed);
  });

  it("hangs up on a client that never takes its replies", async (t) => {
    const server = await startServer(t, { flags: ["--request-timeout", "1"] });
    const sale = await server.openSale();
    const connection = await connect(t, server);
    const pages = requestText("GET", `/s/${sale.id}`).repeat(100);
    connection.socket.pause();

    await until(() => {
      connection.send(pages);
      return connection.isClosed;
    });

    assert.equal((await sale.state()).phase, "open");
  });
});
