import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { decodeJwt } from "jose";
import { startServerOnFaultyDisk } from "../support/disk.js";
import { readFeed } from "../support/events.js";
import {
  atOnce,
  definition,
  expectMistake,
  expectReply,
  SQLITE_ONLY,
  startServer,
  until,
} from "../support/index.js";
import { jwksFlags, SigningKey, startProvider } from "../support/provider.js";
import { orderWith } from "../support/screening.js";

const DAY_MS = 24 * 3600 * 1000;
const LATER = "2100-01-01T00:00:00Z";
const EARLIER = "2020-01-01T00:00:00Z";

const access = (buyer, sale, headers) => buyer.get(`${sale.path}/access`, headers);

const deleteList = (server, name) => server.admin.request("DELETE", `/v1/lists/${name}`);

async function loadList(server, name, buyers) {
  const reply = await server.admin.request("PUT", `/v1/lists/${name}`, {
    body: `buyer\n${buyers.join("\n")}\n`,
    headers: { "content-type": "text/csv" },
  });
  assert.ok(reply.status < 300, reply.text);
}

describe("eligibility", () => {
  it("sends an account that lacks a claim to be verified, before the opening", async (t) => {
    const server = await startServer(t);
    const claims = [{ name: "phone_verified" }, { name: "tier", value: "3" }];
    const verify_url = "https://shop.example/verify";
    const sale = await server.createSale({ opens_at: LATER, eligibility: { claims }, verify_url });
    for (const [phone_verified, tier, status] of [
      [true, "3", 200],
      ["true", 3, 200],
      [1, ["1", "3"], 200],
      [true, "33", 403],
      [true, ["1"], 403],
      [true, undefined, 403],
      ...[undefined, null, false, "False", 0, "", []].map((no) => [no, "3", 403]),
    ]) {
      const reply = await access(server.buyer("ann", { phone_verified, tier }), sale);
      assert.equal(reply.status, status, JSON.stringify([phone_verified, tier]));
    }
    const refusal = expectReply(await access(server.buyer("bo"), sale), 403);
    assert.deepEqual([refusal.code, refusal.verify_url], ["verification_required", verify_url]);
  });

  for (const [what, terms, ask] of [
    ["an order", {}, (buyer, sale) => buyer.order(sale)],
    ["a request to join", { queue: {} }, (buyer, sale) => buyer.askToJoin(sale)],
  ]) {
    it(`judges ${what} by an edit that overtook it`, SQLITE_ONLY, async (t) => {
      const { server, disk } = await startServerOnFaultyDisk(t);
      const needing = (value) => ({ eligibility: { claims: [{ name: "tier", value }] } });
      const [ann, bo] = [server.buyer("ann", { tier: "old" }), server.buyer("bo", { tier: "new" })];
      const waiting = async () => (await server.admin.read("/v1/stats")).waiting_commands;
      const sale = await server.openSale({ ...terms, ...needing("old") });
      disk.begin("stalled");
      const editing = sale.put(needing("new"));
      await disk.untilSyncWaits();
      const replies = Promise.all([ask(ann, sale), ask(bo, sale)]);
      await until(async () => (await waiting()) >= 3, "both requests to reach the office");
      disk.end("stalled");
      await editing;
      const [refused, granted] = await replies;
      expectReply(refused, 403, "verification_required");
      expectReply(granted, 201);
    });
  }

  it("reads an account's age in seconds, milliseconds or RFC 3339", async (t) => {
    const server = await startServer(t);
    const eligibility = { min_account_days: 30, account_created_claim: "since" };
    const sale = await server.openSale({ eligibility });
    const spellings = (ms) => [ms, ms / 1000, String(ms), new Date(ms).toISOString()];
    for (const [n, since] of spellings(Date.now() - 31 * DAY_MS).entries()) {
      await server.buyer(`old${n}`, { since }).hold(sale);
    }
    for (const since of [...spellings(Date.now() - 29 * DAY_MS), undefined, 0, -1, true, "old"]) {
      expectReply(await server.buyer("new", { since }).order(sale), 403, "verification_required");
    }
  });

  it("reads the claims of a provider's token, also from the cache", async (t) => {
    const key = new SigningKey("ES256", "one");
    const provider = await startProvider(t, [key.jwk]);
    const server = await startServer(t, { flags: jwksFlags(provider.url) });
    const eligibility = { claims: [{ name: "member" }] };
    const sale = await server.openSale({ eligibility, limit_per_buyer: 2 });
    const [ann, bo] = [server.buyer("ann"), server.buyer("bo")];
    [ann.token, bo.token] = [await key.sign("ann", { member: true }), await key.sign("bo")];
    for (let round = 0; round < 2; round++) {
      await ann.hold(sale);
      expectReply(await bo.order(sale), 403, "verification_required");
    }
  });

  it("applies an edit at once, but leaves a buyer their order and their place", async (t) => {
    const server = await startServer(t);
    const plain = await server.openSale({ limit_per_buyer: 2 });
    const queued = await server.openSale({ queue: { method: "arrival" } });
    const ann = server.buyer("ann");
    const order = await ann.hold(plain, undefined, "first");
    await ann.join(queued);
    for (const sale of [plain, queued]) {
      expectReply(await sale.put({ eligibility: { claims: [{ name: "member" }] } }), 200);
    }
    await server.restart();

    expectReply(await ann.order(plain), 403, "verification_required");
    assert.equal(expectReply(await ann.order(plain, undefined, "first"), 200).id, order.id);
    expectReply(await ann.askToJoin(queued), 200);
    expectReply(await server.buyer("bo").askToJoin(queued), 403);
    assert.equal((await server.buyer("bo").read(`${queued.path}/me`)).queue ?? null, null);
  });

  it("follows allow and deny lists, which cannot be deleted until the sale closes", async (t) => {
    const server = await startServer(t);
    const eligibility = { allow_list: "members", deny_list: "touts" };
    const put = () => server.admin.putSale("early", definition({ eligibility }));
    expectMistake(await put(), "eligibility.allow_list");
    await loadList(server, "members", ["ann", "bo", "di"]);
    expectMistake(await put(), "eligibility.deny_list");
    await loadList(server, "touts", ["bo"]);

    const sale = await server.openSale({ eligibility });
    await server.buyer("ann").hold(sale);
    expectReply(await server.buyer("bo").order(sale), 403, "not_eligible");
    expectReply(await access(server.buyer("cy"), sale), 403, "not_eligible");

    for (const name of ["members", "touts"]) {
      const refusal = expectReply(await deleteList(server, name), 409, "list_in_use");
      assert.deepEqual(refusal.sales, [sale.id]);
      assert.ok(refusal.detail.includes(sale.id));
    }
    expectReply(await server.buyer("bo").order(sale), 403, "not_eligible");
    const late = await server.buyer("di").hold(sale);
    expectReply(await server.buyer("di").cancel(late), 200);

    await sale.steer("close");
    for (const name of ["members", "touts"]) expectReply(await deleteList(server, name), 204);
    expectReply(await deleteList(server, "touts"), 404);
    expectReply(await server.admin.pay(late), 409, "refund_due");
    expectReply(await access(server.buyer("di"), sale), 403, "not_eligible");
  });

  it("names the first 20 of the sales that keep a list from being deleted", async (t) => {
    const server = await startServer(t);
    await loadList(server, "touts", ["bo"]);
    const fields = { opens_at: LATER, eligibility: { deny_list: "touts" } };
    await atOnce(23, () => server.createSale(fields));

    const refusal = expectReply(await deleteList(server, "touts"), 409, "list_in_use");

    assert.equal(new Set(refusal.sales).size, 20);
    assert.match(refusal.detail, / and 3 more\./);
  });

  it("refuses a definition that cannot work", async (t) => {
    const server = await startServer(t);
    const presale = (fields) => ({
      opens_at: LATER,
      presales: [{ id: "fans", opens_at: EARLIER, ...fields }],
    });
    const work = { type: "work" };
    for (const [fields, field] of [
      [presale({}), "presales"],
      [presale({ code: "a b c d e f g" }), "presales[0].code"],
      [presale({ code: "春季巡迴" }), "presales[0].code"],
      [presale({ claim: { value: "x" } }), "presales[0].claim.name"],
      [{ guests: true }, "guests"],
      [{ guests: true, challenge: work, eligibility: { min_account_days: 1 } }, "guests"],
      [{ challenge: "work" }, "challenge"],
      [{ challenge: { ...work, bits: 27 } }, "challenge.bits"],
      [{ challenge: { ...work, site_key: "key" } }, "challenge.site_key"],
      [{ challenge: { type: "turnstile" } }, "challenge.site_key"],
      [{ verify_url: "javascript:alert(1)" }, "verify_url"],
    ]) {
      expectMistake(await server.admin.putSale("tour", definition(fields)), field);
    }
  });
});

describe("a presale", () => {
  const presales = [
    { id: "fans", opens_at: EARLIER, quota: 1, claim: { name: "clubs", value: "fans" } },
    { id: "radio", opens_at: EARLIER, code: "Spring+Tour 春天" },
  ];

  it("takes those with its claim or its code, up to its quota", async (t) => {
    const server = await startServer(t);
    const sale = await server.createSale({ opens_at: LATER, presales });
    const fan = (name) => server.buyer(name, { clubs: ["chess", "fans"] });
    const cy = server.buyer("cy");

    const invited = async (...asking) => expectReply(await access(...asking), 200).presales;
    const header = { "access-code": encodeURIComponent(presales[1].code) };
    assert.deepEqual(await invited(cy, sale), []);
    assert.deepEqual(await invited(fan("ann"), sale, header), ["fans", "radio"]);
    assert.deepEqual(await invited(cy, sale, { "access-code": "%zz%00%" }), []);

    expectReply(await orderWith(fan("ann"), sale), 201);
    expectReply(await orderWith(fan("bo"), sale), 409, "sold_out");
    for (const code of [undefined, " ", "Spring+Tour", "Spring+Tour 春天!", "x".repeat(500)]) {
      expectReply(await orderWith(cy, sale, { code }), 403, "not_invited");
    }
    expectReply(await orderWith(cy, sale, { code: " SPRING + tour春天" }), 201);
  });

  it("is the code's for one who has a claim too, while it has enough left", async (t) => {
    const server = await startServer(t);
    const card = { id: "card", opens_at: EARLIER, claim: { name: "card" } };
    const fans = { id: "fans", opens_at: EARLIER, quota: 1, code: "FAN-CLUB-1" };
    const sale = await server.createSale({ opens_at: LATER, presales: [card, fans] });
    const presaleOf = async (name, code) => {
      const buyer = server.buyer(name, { card: true });
      const order = expectReply(await orderWith(buyer, sale, { code }), 201);
      const { receipt } = await buyer.read(`/v1/orders/${order.id}/receipt`);
      assert.equal(decodeJwt(receipt).presale, order.presale);
      return order.presale;
    };

    assert.equal(await presaleOf("ann"), "card");
    assert.equal(await presaleOf("bo", "not the code"), "card");
    assert.equal(await presaleOf("cy", fans.code), "fans");
    assert.equal(await presaleOf("di", fans.code), "card");
    await server.audit();
  });

  it("is the one with more left for one whose claims invite them to two", async (t) => {
    const server = await startServer(t);
    const chess = { id: "chess", opens_at: EARLIER, quota: 2, claim: { name: "clubs" } };
    const sale = await server.createSale({ opens_at: LATER, presales: [presales[0], chess] });

    const reply = await orderWith(server.buyer("ann", { clubs: ["fans"] }), sale);

    assert.equal(expectReply(reply, 201).presale, "chess");
  });

  it("does not tell a banned buyer whether a code is right", async (t) => {
    const server = await startServer(t);
    const sale = await server.createSale({ opens_at: LATER, presales });
    expectReply(await server.admin.post("/v1/bans", "buyer\ncy\n"), 200);
    const header = { "access-code": encodeURIComponent(presales[1].code) };
    assert.deepEqual(expectReply(await access(server.buyer("cy"), sale, header), 200).presales, []);
  });

  it("keeps its code out of the page, the state and events", async (t) => {
    const server = await startServer(t);
    const sale = await server.createSale({ opens_at: LATER, presales });
    const { events } = await readFeed(server);
    const page = expectReply(await server.visitor.get(`/s/${sale.id}`), 200);
    assert.doesNotMatch(JSON.stringify([events, page, await sale.state()]), /Spring\+Tour/i);
    assert.equal(events[0].data.definition.presales[1].id, "radio");
    assert.equal((await sale.show()).presales[1].code, presales[1].code);
  });
});
