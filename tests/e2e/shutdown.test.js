import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  atOnce,
  connect,
  Crowd,
  expectReply,
  orderText,
  requestText,
  startServer,
  startServerOnFaultyDisk,
  until,
} from "../support/index.js";

function untilRefusing(t, server) {
  return until(() =>
    connect(t, server).then(
      () => false,
      (error) => error.code === "ECONNREFUSED",
    ),
  );
}

describe("shutting down", { concurrency: 4 }, () => {
  for (const signal of ["SIGTERM", "SIGINT"]) {
    it(`by ${signal} under load answers for every order that it keeps`, async (t) => {
      const server = await startServer(t, { flags: ["--threads", "3"] });
      const crowd = new Crowd(await server.openSale({ stock: 1_000_000 }));

      await crowd.shopUntil(300, () => server.stop(signal));

      await server.start();
      const kept = await crowd.checkNothingLost();
      assert.deepEqual(new Map(kept.map((order) => [order.id, order])), crowd.acknowledged);
      await server.audit();
    });
  }

  it("closes idle connections, and lets a request that has begun finish", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const [idle, busy] = await atOnce(2, () => connect(t, server));
    await idle.ask(requestText("GET", `${sale.path}/state`));
    const request = orderText(sale, server.buyer("ann"), { Expect: "100-continue" });
    const bodyStart = request.indexOf("{");
    expectReply(await busy.ask(request.slice(0, bodyStart)), 100);

    const stopping = server.stop();
    await until(() => idle.isClosed);
    busy.send(request.slice(bodyStart));

    const order = expectReply(await busy.reply(request), 201);
    busy.socket.destroy();
    await stopping;
    await server.start();
    assert.deepEqual(await sale.orders(), [order]);
  });

  it("takes no new connection, and waits for an order that is at the disk", async (t) => {
    const { server, disk } = await startServerOnFaultyDisk(t);
    const sale = await server.openSale();
    disk.begin("stalled");
    const ordering = server.buyer("ann").order(sale);
    await disk.untilSyncWaits();

    const stopping = server.stop();
    await untilRefusing(t, server);
    disk.end("stalled");

    expectReply(await ordering, 201);
    await stopping;
  });
});
