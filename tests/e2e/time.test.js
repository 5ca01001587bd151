import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  definition,
  expectMistake,
  expectReply,
  fromNow,
  startServer,
  until,
} from "../support/index.js";

// Clocks in Los Angeles show the first of these twice, and skip the second.
const REPEATED_HOUR = "2037-11-01T01:30:00";
const SKIPPED_HOUR = "2037-03-08T02:30:00";

describe("time", { concurrency: 4 }, () => {
  for (const TZ of ["UTC", "Asia/Taipei", "America/Los_Angeles"]) {
    it(`keeps the same instants and a 600 s hold on a server in ${TZ}`, async (t) => {
      const server = await startServer(t, { env: { TZ } });
      for (const [opens_at, instant] of [
        ["2037-03-01T20:00:00+08:00", "2037-03-01T12:00:00.000Z"],
        [`${REPEATED_HOUR}-07:00`, "2037-11-01T08:30:00.000Z"],
        [`${REPEATED_HOUR}-08:00`, "2037-11-01T09:30:00.000Z"],
        [`${SKIPPED_HOUR}-08:00`, "2037-03-08T10:30:00.000Z"],
      ]) {
        const sale = await server.createSale({ opens_at });
        assert.equal((await sale.state()).opens_at, instant);
      }

      const before = fromNow(-1); // A node hears the time from its store a little late.
      const order = await server.buyer("ann").hold(await server.openSale());
      assert.ok(before <= order.created_at && order.created_at <= fromNow(0), order.created_at);
      assert.equal(Date.parse(order.expires_at) - Date.parse(order.created_at), 600_000);
    });

    it(`refuses by name a time with no offset on a server in ${TZ}`, async (t) => {
      const server = await startServer(t, { env: { TZ } });
      for (const time of ["2037-03-01T20:00:00", REPEATED_HOUR, SKIPPED_HOUR]) {
        for (const field of ["opens_at", "closes_at"]) {
          const reply = await server.admin.putSale("tour", definition({ [field]: time }));
          assert.match(expectMistake(reply, field).detail, /zone|offset/);
        }
      }
    });
  }

  it("opens by itself, and not before its time", async (t) => {
    const server = await startServer(t);
    const opens_at = fromNow(1);
    const sale = await server.createSale({ opens_at, secret_url: false });
    sale.orderUrl = `${sale.path}/orders`;

    const order = await until(async () => {
      const reply = await server.buyer("ann").order(sale);
      if (reply.status === 201) return reply.body;
      assert.equal(expectReply(reply, 409, "not_open").phase, "scheduled");
    });

    assert.ok(order.created_at >= opens_at, `ordered at ${order.created_at}`);
  });

  it("closes by itself, and opens again if given more time", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const closes_at = fromNow(1);
    expectReply(await sale.put({ closes_at }), 200);

    await sale.untilPhase("closed");

    assert.ok(fromNow(0) >= closes_at);
    assert.equal(
      expectReply(await server.buyer("ann").order(sale), 409, "not_open").phase,
      "closed",
    );
    await sale.put({ closes_at: fromNow(3600) });
    await server.buyer("ann").hold(sale);
  });

  it("lets a cache keep the state only if asked, and never across the opening", async (t) => {
    const server = await startServer(t);
    const ask = (sale) => server.visitor.get(`${sale.path}/state?v=${Math.random()}`);
    assert.equal((await ask(await server.openSale())).headers["cache-control"], "no-store");

    const sale = await server.createSale({ cache_state: true, opens_at: fromNow(1.5) });
    await until(async () => {
      const { headers, body } = await ask(sale);
      const mayBeKept = headers["cache-control"].includes("s-maxage=1");
      const opensSoon = Date.parse(body.opens_at) - Date.parse(body.now) < 1000;
      if (body.phase === "scheduled" && opensSoon) assert.ok(!mayBeKept, `kept at ${body.now}`);
      return body.phase === "open" && mayBeKept;
    });
  });
});
