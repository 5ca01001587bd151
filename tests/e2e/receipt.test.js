import assert from "node:assert/strict";
import { test } from "node:test";
import { createLocalJWKSet, decodeJwt, jwtVerify } from "jose";
import { atOnce, expectReply, startServer, untilPast } from "../support/index.js";

const KEYS = "/.well-known/jwks.json";
const pathOf = (order) => `/v1/orders/${order.id}/receipt`;
const receiptOf = async (buyer, order) => (await buyer.read(pathOf(order))).receipt;
const verify = (receipt, keys) =>
  jwtVerify(receipt, createLocalJWKSet(keys), { algorithms: ["EdDSA"], typ: "onsale-receipt+jwt" });

test("a receipt states the hold, without the address, and follows an extension", async (t) => {
  const server = await startServer(t);
  const sale = await server.openSale({ limit_per_buyer: 2, rehearsal: true });
  const buyer = server.buyer('安 "n"', { address: "2 River Road" });
  const order = await buyer.hold(sale, { quantity: 2 });
  const receipt = await receiptOf(buyer, order);
  const keys = await server.visitor.read(KEYS);

  const { payload, protectedHeader } = await verify(receipt, keys);
  const { iat, ...claims } = payload;
  assert.equal(protectedHeader.kid, keys.keys[0].kid);
  assert.ok(iat > Date.parse(order.created_at) / 1000 - 1 && iat <= Date.now() / 1000);
  assert.deepEqual(claims, {
    sub: buyer.name,
    order: order.id,
    sale: sale.id,
    lines: [{ item: "ga", quantity: 2, price: "25.00" }],
    total: "50.00",
    currency: "USD",
    version: 1,
    rehearsal: true,
    exp: Math.ceil(Date.parse(order.expires_at) / 1000),
  });

  const extended = expectReply(await server.admin.extend(order, { seconds: 3600 }), 200);
  const { version, exp } = (await verify(await receiptOf(buyer, order), keys)).payload;
  assert.deepEqual([version, exp], [2, Math.ceil(Date.parse(extended.expires_at) / 1000)]);
});

test("only the buyer of a held order gets one, and it is no token", async (t) => {
  const server = await startServer(t);
  const sale = await server.openSale();
  const ann = server.buyer("ann");
  const order = await ann.hold(sale);
  expectReply(await server.visitor.get(pathOf(order)), 401);
  expectReply(await server.buyer("bob").get(pathOf(order)), 404);
  expectReply(await ann.get(pathOf({ id: "junk" })), 404);
  const authorization = `Bearer ${await receiptOf(ann, order)}`;
  expectReply(await ann.get(pathOf(order), { authorization }), 401);

  expectReply(await server.admin.pay(order), 200);
  assert.equal(expectReply(await ann.get(pathOf(order)), 409, "not_held").order.status, "paid");
});

test("a journal has one key, whoever asks first, and keeps it through a crash", async (t) => {
  const [server, other] = await Promise.all([startServer(t), startServer(t)]);
  const [keys, ...rest] = await atOnce(20, () => server.visitor.read(KEYS));
  for (const same of rest) assert.deepEqual(same, keys);

  await server.kill();
  await server.start();
  const again = await server.visitor.get(KEYS);
  assert.deepEqual(again.body, keys);
  assert.match(again.headers["cache-control"], /^public, max-age=\d+$/);

  const ann = server.buyer("ann");
  const receipt = await receiptOf(ann, await ann.hold(await server.openSale()));
  assert.equal((await verify(receipt, keys)).payload.rehearsal, false);
  await assert.rejects(verify(receipt, await other.visitor.read(KEYS)));
  await server.audit();
});

test("a pause that outlasts the deadline does not spoil the receipt", async (t) => {
  const server = await startServer(t);
  const sale = await server.openSale({ hold_seconds: 1 });
  const ann = server.buyer("ann");
  const order = await ann.hold(sale);
  await sale.steer("pause");
  await untilPast(order.expires_at, 1000);
  const { iat, exp } = decodeJwt(await receiptOf(ann, order));
  assert.ok(exp > iat, `issued at ${iat}, expires at ${exp}`);
});
