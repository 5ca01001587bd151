import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";
import { createLocalJWKSet, jwtVerify } from "jose";
import { expectReply, startServer, temporaryFolder, until } from "../support/index.js";
import { earnPass, orderWith, signUp, solve } from "../support/screening.js";

const rotate = (server, name) => server.admin.post(`/v1/secrets/${name}/rotate`);

/** A server of two shards, with a sale on each. Each loop hears of a rotation by itself, so it has one. */
async function setUp(t, fields) {
  const flags = ["--store", join(temporaryFolder(t), "b.db"), "--threads", "1"];
  const server = await startServer(t, { flags });
  return { server, sales: [await server.openSale(fields), await server.openSale(fields)] };
}

describe("rotating a secret", { concurrency: 2 }, () => {
  it("voids the receipts of every shard, for good, and is on record", async (t) => {
    const { server, sales } = await setUp(t);
    const ann = server.buyer("ann");
    const orders = await Promise.all(sales.map((sale) => ann.hold(sale)));
    const receipts = () =>
      Promise.all(orders.map(({ id }) => ann.read(`/v1/orders/${id}/receipt`)));
    const verify = async ({ receipt }) =>
      jwtVerify(receipt, createLocalJWKSet(await server.visitor.read("/.well-known/jwks.json")));
    const before = await receipts();
    for (const receipt of before) await verify(receipt);

    expectReply(await rotate(server, "receipts"), 204);
    const after = await receipts();
    await server.kill();
    await server.start();

    for (const receipt of before) await assert.rejects(verify(receipt), /no applicable key/);
    for (const receipt of after) await verify(receipt);
    const { actions } = await server.admin.read("/v1/actions");
    assert.equal(actions.filter(({ path }) => path.endsWith("/rotate")).length, 1);
    expectReply(await rotate(server, "receipt"), 404);
  });

  it("voids passes and guests' tokens on every shard, and new ones work", async (t) => {
    const { server, sales } = await setUp(t, {
      challenge: { type: "work", bits: 8 },
      guests: true,
    });
    const ann = server.buyer("ann");
    const newGuest = async (sale) => signUp(server, sale, await solve(server.visitor, sale));

    for (const sale of sales) {
      const [guest, pass] = [await newGuest(sale), await earnPass(ann, sale)];
      expectReply(await rotate(server, "challenges"), 204);

      expectReply(await orderWith(ann, sale, { pass }), 403, "challenge_required");
      await until(async () => (await guest.get(`${sale.path}/me`)).status === 401);
      const next = await newGuest(sale);
      expectReply(await orderWith(next, sale, next), 201);
    }
  });
});
