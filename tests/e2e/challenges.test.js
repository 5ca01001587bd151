import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  atOnce,
  definition,
  expectMistake,
  expectReply,
  startServer,
  tally,
  until,
} from "../support/index.js";
import { jwksFlags, SigningKey, startProvider } from "../support/provider.js";
import {
  earnPass,
  findSolution,
  getChallenge,
  orderWith,
  signUp,
  solve,
} from "../support/screening.js";
import { SITE_KEY, startTurnstile } from "../support/turnstile.js";

const WORK = { type: "work", bits: 6 };
const TURNSTILE = { type: "turnstile", site_key: SITE_KEY };
const LATER = "2100-01-01T00:00:00Z";

const redeem = (buyer, sale, proof) => buyer.post(`${sale.path}/pass`, proof);
const join = (buyer, sale, pass) => buyer.post(`${sale.path}/queue`, {}, { "sale-pass": pass });

describe("proof of work", () => {
  it("is done ahead of time, outlasts a restart, and buys one order", async (t) => {
    const server = await startServer(t);
    const sale = await server.createSale({ opens_at: LATER, challenge: WORK, limit_per_buyer: 9 });
    const ann = server.buyer("ann");
    assert.equal((await ann.read(`${sale.path}/access`)).needs_pass, true);
    const proof = await solve(ann, sale);
    const { pass, expires_at } = expectReply(await redeem(ann, sale, proof), 200);
    assert.equal(expires_at, "2100-01-01T01:00:00.000Z");
    await sale.put({ opens_at: "2020-01-01T00:00:00Z" });
    await server.restart();
    await sale.opened();

    expectReply(await orderWith(ann, sale), 403, "challenge_required");
    const replies = await atOnce(5, (n) => orderWith(ann, sale, { pass, key: `key${n}` }));
    assert.deepEqual(tally(replies), { 201: 1, challenge_required: 4 });
    const winner = replies.findIndex((reply) => reply.status === 201);
    expectReply(await orderWith(ann, sale, { pass, key: `key${winner}` }), 200);

    expectReply(await ann.cancel(replies[winner].body), 200);
    expectReply(await orderWith(ann, sale, { pass }), 403, "challenge_required");
    expectReply(await redeem(ann, sale, proof), 403, "challenge_failed");
    expectReply(await orderWith(ann, sale, { pass: await earnPass(ann, sale) }), 201);
  });

  it("is bound to its buyer, its sale and its difficulty", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ challenge: WORK });
    const other = await server.openSale({ challenge: WORK });
    const [ann, bo] = [server.buyer("ann"), server.buyer("bo")];
    const { challenge } = await getChallenge(ann, sale);
    const withZeros = (count, text = challenge) => ({
      challenge: text,
      solution: findSolution(text, (zeros) => zeros === count),
    });
    const proof = withZeros(WORK.bits);
    for (const [buyer, where, wrong] of [
      [ann, sale, withZeros(WORK.bits - 1)],
      [ann, sale, withZeros(WORK.bits, `B${challenge.slice(1)}`)],
      [ann, sale, withZeros(WORK.bits, "short")],
      [bo, sale, proof],
      [ann, other, proof],
    ]) {
      expectReply(await redeem(buyer, where, wrong), 403, "challenge_failed");
    }
    expectMistake(await redeem(ann, sale, { challenge }), "solution");

    const asNumber = { challenge, solution: Number(proof.solution) };
    const { pass } = expectReply(await redeem(ann, sale, asNumber), 200);
    expectReply(await orderWith(bo, sale, { pass }), 403, "challenge_required");
    expectReply(await orderWith(ann, other, { pass }), 403, "challenge_required");
    expectReply(await orderWith(ann, sale, { pass: challenge }), 403, "challenge_required");
    await sale.put({ challenge: { ...WORK, bits: 7 } });
    expectReply(await orderWith(ann, sale, { pass }), 403, "challenge_required");
  });

  it("buys one place in a waiting room, whose order then needs none", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ challenge: WORK, queue: { method: "arrival" } });
    const ann = server.buyer("ann");
    const pass = await earnPass(ann, sale);
    expectReply(await orderWith(ann, sale, { pass }), 409, "not_admitted");
    expectReply(await join(ann, sale), 403, "challenge_required");
    expectReply(await join(ann, sale, pass), 201);
    expectReply(await join(ann, sale, pass), 200);
    expectReply(await ann.request("DELETE", `${sale.path}/queue`), 204);
    expectReply(await join(ann, sale, pass), 403, "challenge_required");
    expectReply(await join(ann, sale, await earnPass(ann, sale)), 201);
    await ann.hold(sale);
  });

  it("is needed for a place in a room that is still to be shuffled", async (t) => {
    const server = await startServer(t);
    const sale = await server.createSale({ opens_at: LATER, challenge: WORK, queue: {} });
    const ann = server.buyer("ann");
    expectReply(await join(ann, sale), 403, "challenge_required");
    assert.equal((await ann.read(`${sale.path}/me`)).queue, null);
  });

  it("is needed in a presale, which goes round the waiting room", async (t) => {
    const server = await startServer(t);
    const code = "backstage-door";
    const presales = [{ id: "crew", opens_at: "2020-01-01T00:00:00Z", code }];
    const sale = await server.createSale({ opens_at: LATER, challenge: WORK, queue: {}, presales });
    const ann = server.buyer("ann");
    expectReply(await orderWith(ann, sale, { code }), 403, "challenge_required");
    expectReply(await orderWith(ann, sale, { code, pass: await earnPass(ann, sale) }), 201);
  });
});

describe("a guest", () => {
  it("is one buyer, however often the solution is handed in", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale({ challenge: WORK, guests: true, limit_per_buyer: 5 });
    const proof = await solve(server.visitor, sale);
    const guest = await signUp(server, sale, proof);
    const order = expectReply(await orderWith(guest, sale, guest), 201);
    assert.equal(order.buyer, guest.name);

    await server.restart();
    const again = await signUp(server, sale, proof);
    assert.equal(again.name, guest.name);
    expectReply(await orderWith(again, sale, again), 403, "challenge_required");
    expectReply(await orderWith(guest, sale, { pass: await earnPass(guest, sale) }), 201);

    const other = await signUp(server, sale, await solve(server.visitor, sale));
    expectReply(await other.get(`/v1/orders/${order.id}`), 404);
    expectReply(await server.buyer(guest.name).get(`/v1/orders/${order.id}`), 401);
    other.token = guest.token.replace(/[^.]+$/, other.token.split(".")[2]);
    expectReply(await other.get(`/v1/orders/${order.id}`), 401);
    const buyers = await solve(server.buyer("ann"), sale);
    expectReply(await server.visitor.post(`${sale.path}/guests`, buyers), 403, "challenge_failed");
  });

  it("cannot sign up with a challenge from a deleted sale of the same name", async (t) => {
    const server = await startServer(t);
    const fields = { id: "again", challenge: WORK, guests: true };
    const sale = await server.openSale(fields);
    const proof = await solve(server.visitor, sale);
    expectReply(await sale.delete(), 204);
    await server.openSale(fields);
    expectReply(await server.visitor.post(`${sale.path}/guests`, proof), 403, "challenge_failed");
    await signUp(server, sale, await solve(server.visitor, sale));
  });

  it("is known only to its own sale, while that takes guests", async (t) => {
    const provider = await startProvider(t, [new SigningKey("ES256", "one").jwk]);
    const env = { ONSALE_BUYER_SECRET: "" };
    const server = await startServer(t, { flags: jwksFlags(provider.url), env });
    const sale = await server.openSale({ challenge: WORK, guests: true });
    const proof = await solve(server.visitor, sale);
    const guest = await signUp(server, sale, proof);
    const order = expectReply(await orderWith(guest, sale, guest), 201);
    for (const fields of [{}, { challenge: WORK, guests: true }]) {
      expectReply(await orderWith(guest, await server.openSale(fields), guest), 401);
    }

    await guest.reload(order);
    await sale.put({ guests: false });
    expectReply(await guest.get(`/v1/orders/${order.id}`), 401);
    expectReply(await server.visitor.post(`${sale.path}/challenge`), 401);
    expectReply(await server.visitor.post(`${sale.path}/guests`, proof), 404);
  });
});

describe("Turnstile", () => {
  async function setUp(t) {
    const turnstile = await startTurnstile(t);
    const server = await startServer(t, { env: turnstile.env });
    const sale = await server.openSale({ challenge: TURNSTILE, guests: true });
    const prove = async (client) => {
      const { challenge, site_key } = await getChallenge(client, sale);
      assert.equal(site_key, SITE_KEY);
      return { challenge, solution: turnstile.issue(challenge) };
    };
    return { turnstile, server, sale, prove, ann: server.buyer("ann") };
  }

  it("passes a token that was issued for the challenge, and its retry", async (t) => {
    const { turnstile, server, sale, prove, ann } = await setUp(t);
    const proof = await prove(ann);
    for (const solution of ["made-up", turnstile.issue("another"), turnstile.issue()]) {
      expectReply(await redeem(ann, sale, { ...proof, solution }), 403, "challenge_failed");
    }
    const { pass } = expectReply(await redeem(ann, sale, proof), 200);
    assert.equal(expectReply(await redeem(ann, sale, proof), 200).pass, pass);
    expectReply(await redeem(server.buyer("bo"), sale, proof), 403, "challenge_failed");
    expectReply(await orderWith(ann, sale, { pass }), 201);

    const guest = await signUp(server, sale, await prove(server.visitor));
    expectReply(await orderWith(guest, sale, guest), 201);
  });

  it("sends its secret over plain HTTP only to loopback", async (t) => {
    const { turnstile, server, sale, prove, ann } = await setUp(t);
    const url = turnstile.env.ONSALE_TURNSTILE_URL.replace("127.0.0.1", "0.0.0.0");
    await server.restart({ env: { ...turnstile.env, ONSALE_TURNSTILE_URL: url } });
    expectReply(await redeem(ann, sale, await prove(ann)), 503, "unavailable");
    await until(() => /must be https, or on loopback/.test(server.log));
  });

  it("answers 503 in an outage, and goes on serving while it waits", async (t) => {
    const { turnstile, sale, prove, ann } = await setUp(t);
    const proof = await prove(ann);
    const success = JSON.stringify({ success: true, cdata: proof.challenge });
    for (const intercept of [
      (response) => response.writeHead(500).end(success),
      (response) => response.end("<html>Just a moment</html>"),
      (response) => response.end('{"success":false,"error-codes":["internal-error"]}'),
      (response) => response.end(success + " ".repeat(20000)),
      (response) => response.destroy(),
    ]) {
      turnstile.intercept = intercept;
      expectReply(await redeem(ann, sale, proof), 503, "unavailable");
    }

    let held;
    turnstile.intercept = (response) => (held = response);
    const waiting = redeem(ann, sale, proof);
    await until(() => held, "the call to siteverify");
    assert.equal((await sale.state()).phase, "open");
    held.end(success);
    expectReply(await waiting, 200);
  });

  it("needs the right secret, and never logs it", async (t) => {
    const { turnstile, server, sale, prove, ann } = await setUp(t);
    for (const secret of ["not-the-secret", ""]) {
      await server.restart({ env: { ...turnstile.env, ONSALE_TURNSTILE_SECRET: secret } });
      expectReply(await redeem(ann, sale, await prove(ann)), 503, "unavailable");
      await until(() => /ONSALE_TURNSTILE_SECRET/.test(server.log), "the complaint");
      assert.doesNotMatch(server.log, /not-the-secret/);
    }
    const reply = await server.admin.putSale("new", definition({ challenge: TURNSTILE }));
    expectMistake(reply, "challenge.type");
  });
});
