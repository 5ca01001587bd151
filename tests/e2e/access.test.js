import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { ADMIN_TOKEN, buyerToken, Client, expectReply, startServer } from "../support/index.js";

const SHOP = "https://shop.example";

describe("access", { concurrency: 4 }, () => {
  it("turns away a buyer's token that is not good, and says why", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    const now = Math.floor(Date.now() / 1000);
    const [header, , signature] = buyerToken("ann").split(".");
    const tokens = {
      missing: undefined,
      "not a JWT": "ann",
      "the admin's": ADMIN_TOKEN,
      "signed with another secret": buyerToken("ann", {}, { secret: "x".repeat(40) }),
      "with another's claims": [header, buyerToken("bob").split(".")[1], signature].join("."),
      unsigned: buyerToken("ann", {}, { alg: "none" }).replace(/[^.]+$/, ""),
      "of another algorithm": buyerToken("ann", {}, { alg: "RS256" }),
      expired: buyerToken("ann", { exp: now - 3600 }),
      "not valid yet": buyerToken("ann", { nbf: now + 1800 }),
      "with no exp": buyerToken("ann", { exp: undefined }),
      "with no sub": buyerToken(undefined),
      "with an empty sub": buyerToken(""),
      "with too long a sub": buyerToken("a".repeat(256)),
    };

    for (const [kind, token] of Object.entries(tokens)) {
      const reply = await Object.assign(server.buyer("ann"), { token }).order(sale);
      assert.equal(reply.status, 401, `a token ${kind} got ${reply.text}`);
      if (kind === "expired") assert.match(reply.body.detail, /expired/);
    }
    assert.deepEqual(await sale.orders(), []);
    await server.buyer("a".repeat(255)).hold(sale);
  });

  it("opens the admin port to the admin's token alone", async (t) => {
    const server = await startServer(t);

    for (const token of [buyerToken("ann"), ADMIN_TOKEN.slice(0, -1), `${ADMIN_TOKEN}x`]) {
      expectReply(await new Client(server, "admin", token).get("/v1/sales"), 401);
    }
    expectReply(await new Client(server, "buyer", ADMIN_TOKEN).get("/v1/sales"), 404);
    assert.ok(!server.log.includes(ADMIN_TOKEN.slice(0, -1)));
  });

  it("lets pages of listed origins call the buyers' port", async (t) => {
    const flags = ["--allow-origin", "https://cdn.example", "--allow-origin", SHOP];
    const server = await startServer(t, { flags });
    const sale = await server.openSale();

    const { status, headers } = await server.visitor.request("OPTIONS", sale.orderUrl, {
      headers: {
        origin: SHOP,
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization,content-type,idempotency-key",
      },
    });
    assert.equal(status, 204);
    assert.equal(headers["access-control-allow-origin"], SHOP);
    for (const name of [/authorization/i, /content-type/i, /idempotency-key/i]) {
      assert.match(headers["access-control-allow-headers"], name);
    }

    // A page must be able to read refusals too.
    for (const path of [`${sale.path}/state`, `${sale.path}/me`]) {
      const reply = await server.visitor.get(path, { origin: SHOP });
      assert.equal(reply.headers["access-control-allow-origin"], SHOP);
      assert.match(reply.headers.vary, /origin/i);
    }
  });

  it("lets no other origin in, and none into the admin port", async (t) => {
    const server = await startServer(t, { flags: ["--allow-origin", SHOP] });
    const sale = await server.openSale();

    const replies = [await server.admin.get(sale.path, { origin: SHOP })];
    for (const origin of [`${SHOP}.test`, "http://shop.example", "null"]) {
      replies.push(await server.visitor.get(`${sale.path}/state`, { origin }));
    }

    for (const reply of replies)
      assert.equal(reply.headers["access-control-allow-origin"], undefined);
  });

  it("keeps what is personal out of caches", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ cache_state: true });
    const ann = server.buyer("ann");
    const placed = await ann.order(sale);

    for (const reply of [
      placed,
      await ann.get(`${sale.path}/me`),
      await ann.get(`/v1/orders/${placed.body.id}`),
    ]) {
      assert.equal(reply.headers["cache-control"], "no-store");
    }
  });
});
