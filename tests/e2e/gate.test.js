import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { atOnce, Client, expectReply, run, startServer, tally, until } from "../support/index.js";

const ME = "/v1/sales/sale-1/me";

function withoutDate({ status, headers, text }) {
  return { status, text, headers: { ...headers, date: undefined } };
}

describe("the rate limit", { concurrency: 4 }, () => {
  it("by default slows only the noisy one of 501 buyers behind one address", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ stock: 500 });
    const noisy = server.buyer("noisy");
    const noise = () => atOnce(100, () => noisy.get(ME));
    for (let lot = 0; lot < 6; lot++) assert.deepEqual(tally(await noise()), { 200: 100 });
    await until(async () => tally(await noise()).too_many_requests > 0);

    for (let lot = 0; lot < 5; lot++) {
      const crowd = atOnce(100, (n) => server.buyer(`fan-${lot}-${n}`).order(sale));
      const [replies] = await Promise.all([crowd, noise()]);
      assert.deepEqual(tally(replies), { 201: 100 });
    }
    const bystanders = (await server.admin.bans()).filter(({ buyer }) => buyer !== "noisy");
    assert.deepEqual(bystanders, []);
  });

  it("counts a request once though its body comes late, and spares the state", async (t) => {
    const server = await startServer(t, { flags: ["--rate-limit", "1", "--rate-burst", "1"] });
    const sale = await server.openSale();
    const ann = server.buyer("ann");
    const headers = { "idempotency-key": "k" };

    expectReply(await ann.post(sale.orderUrl, `{"quantity":1}`.padEnd(8000), headers), 201);
    await until(async () => (await ann.get(ME)).status === 429);
    expectReply(await ann.get(`${sale.path}/state`), 200);
  });

  it("bans a script unnoticeably, across a restart, until it is lifted", async (t) => {
    const flags = ["--rate-limit", "2", "--rate-burst", "5", "--ban-after", "2"];
    const server = await startServer(t, { flags });
    const sale = await server.openSale({ limit_per_buyer: 5 });
    const gone = await server.openSale({ stock: 1 });
    await server.buyer("ann").hold(gone);
    const ordinary = await server.buyer("bob").order(gone);
    const script = server.buyer("script");
    const order = await script.hold(sale, undefined, "first");

    await until(async () => {
      await atOnce(10, () => script.get(ME));
      return (await server.admin.bans()).length > 0;
    });
    const [ban] = await server.admin.bans();
    assert.deepEqual([ban.buyer, ban.automatic], ["script", true]);
    assert.equal(Date.parse(ban.until) - Date.parse(ban.since), 900_000);

    await server.restart();
    for (const reply of await atOnce(60, () => script.order(sale)))
      assert.deepEqual(withoutDate(reply), withoutDate(ordinary));
    assert.equal(expectReply(await script.order(sale, undefined, "first"), 200).id, order.id);
    assert.deepEqual(await script.orders(sale), [order]);
    assert.deepEqual(await server.admin.bans(), [ban]);

    expectReply(await server.admin.request("DELETE", "/v1/bans/script"), 204);
    assert.deepEqual(tally(await atOnce(4, () => script.order(sale))), { 201: 4 });
  });
});

describe("the limit for an address", { concurrency: 4 }, () => {
  const STRICT = ["--address-limit", "1", "--address-burst", "1"];

  function guess(server, forwarded) {
    return new Client(server, "buyer", "a.b.c").get(ME, { "x-forwarded-for": forwarded });
  }

  /** Whether a bad token sent with `second` is refused because of one sent with `first`. */
  async function areOne(server, first, second) {
    for (let attempt = 0; attempt < 2; attempt++) {
      await guess(server, first);
      if ((await guess(server, second)).status === 401) return false;
    }
    return true;
  }

  it("ignores an untrusted peer's claims, and spares all but bad tokens", async (t) => {
    const server = await startServer(t, { flags: STRICT });
    const sale = await server.openSale();

    await until(() => areOne(server, "192.0.2.1", "192.0.2.2"));
    expectReply(await server.buyer("late", { exp: 1 }).get(ME), 401);
    await server.buyer("ann").hold(sale);
    await sale.state();
    expectReply(await server.visitor.get(`/s/${sale.id}`), 200);
  });

  it("takes the rightmost untrusted hop behind a trusted proxy", async (t) => {
    const trust = ["127.0.0.1", "10.0.0.0/9", "fd00::/8"].flatMap((n) => ["--trusted-proxy", n]);
    const server = await startServer(t, { flags: [...STRICT, ...trust] });

    for (const [first, second] of [
      ["192.0.2.1", "198.51.100.1, 192.0.2.1:4711, 10.127.0.1"],
      ["192.0.2.2", ["junk, 198.51.100.1", "192.0.2.2,", "[fd00::1]:80"]],
      ["192.0.2.3", "::ffff:192.0.2.3"],
      ["2001:db8:0:1::1", "[2001:db8:0:1::2]:4711"],
      [undefined, "192.0.2.4, unknown"],
    ])
      await until(() => areOne(server, first, second), `${first} to be ${second}`);
    for (const [first, second] of [
      ["192.0.2.5", "192.0.2.5, 192.0.2.6"],
      ["192.0.2.7", "192.0.2.7, 10.128.0.1"],
      ["2001:db8:0:2::1", "2001:db8:0:3::1"],
    ])
      assert.equal(await areOne(server, first, second), false, `${first} is not ${second}`);
  });

  it("refuses a proxy that is not a network", async () => {
    const { code, stderr } = await run(["serve", "--trusted-proxy", "10.0.0.0/33"]);
    assert.equal(code, 2);
    assert.match(stderr, /--trusted-proxy takes an address or a network/);
  });
});
