import assert from "node:assert/strict";
import { test } from "node:test";
import { buyerToken, expectReply, fromNow, startServer, until } from "../support/index.js";
import { SITE_KEY, startTurnstile } from "../support/turnstile.js";
import { FULL_SALE, ORDER_URL, SHOP, visit, visitOpenSale } from "./visit.js";

const VERIFIED_ONLY = {
  verify_url: "/shop/verify",
  eligibility: { claims: [{ name: "phone_verified" }] },
};

/** Resolves once the page has been given a pass. */
const passGiven = (page) =>
  page.waitForResponse((reply) => /\/pass$/.test(reply.url()) && reply.ok());

test("a suspect account is verified during the countdown, and keeps its choices", async (t) => {
  const server = await startServer(t);
  const sale = await server.createSale({ ...FULL_SALE, ...VERIFIED_ONLY, opens_at: fromNow(600) });
  const buyer = await visit(t, sale);
  const { page } = buyer;
  await page.route(/\/shop\/verify/, (route) => {
    const back = new URL(route.request().url()).searchParams.get("return_to");
    const location = `${back}#token=${buyerToken("ann", { phone_verified: true })}`;
    return route.fulfill({ status: 302, headers: { location } });
  });
  await buyer.sees("Verify your account");
  await page.getByLabel("Delivery address").fill("2 River Road");
  await page.getByRole("link", { name: "Verify now" }).click();
  await buyer.sees("On sale soon");

  expectReply(await sale.put({ opens_at: fromNow(0) }), 200);
  await buyer.lookAgain();
  await buyer.win();
  assert.equal((await sale.orders())[0].address, "2 River Road");

  await sale.put({ verify_url: undefined });
  await page.goto(`${sale.pageUrl}#token=${buyerToken("bob")}`);
  await buyer.sees("Not open to this account");
});

test("an access code gives a countdown to its presale, and an order in it", async (t) => {
  const server = await startServer(t);
  const fans = {
    id: "fans",
    name: "Fan club",
    quota: 3,
    code: "前排 front seats",
    opens_at: fromNow(300),
  };
  const sale = await server.createSale({ opens_at: fromNow(600), queue: {}, presales: [fans] });
  const buyer = await visit(t, sale);
  const field = buyer.page.getByLabel("access code");
  await field.fill("a guess");
  await buyer.tap("Apply");
  await buyer.page.getByText("That code opens no").waitFor();
  await field.fill(fans.code);
  await field.press("Enter");
  await buyer.sees("Your presale is coming");
  assert.match(await buyer.text("#status"), /Fan club.*0[45]\s+min/s);

  expectReply(await sale.put({ presales: [{ ...fans, opens_at: fromNow(1) }] }), 200);
  await buyer.page.reload();
  await buyer.sees("Your presale is open");
  await buyer.win();
  assert.deepEqual((await sale.state()).presales, [{ id: "fans", left: 2 }]);
});

test("a guest does the work, without crypto.subtle, then queues and orders", async (t) => {
  const fields = {
    challenge: { type: "work", bits: 14 },
    guests: true,
    queue: {},
    ask_address: true,
  };
  const prepare = (page) => page.addInitScript(() => delete Crypto.prototype.subtle);
  const { sale, buyer, page } = await visitOpenSale(t, fields, { token: null, prepare });
  const asked = [];
  page.on("request", (request) => /\/challenge$/.test(request.url()) && asked.push(request));
  await page.getByLabel("Delivery address").fill("2 River Road");
  await buyer.tap("Continue as a guest");
  await buyer.tap("Join the waiting room");
  await buyer.sees("It’s your turn!");
  await buyer.win();
  const [order] = await sale.orders();
  assert.match(order.buyer, /guest/);
  assert.equal(order.address, "2 River Road");
  assert.equal(asked.length, 1);
});

test("work is done before the tap, and again for a second order", async (t) => {
  let ready;
  const prepare = (page) => void (ready = passGiven(page));
  const { sale, buyer } = await visitOpenSale(
    t,
    { challenge: { type: "work", bits: 8 } },
    { prepare },
  );
  await ready;
  await buyer.win();
  await buyer.cancel();
  await buyer.sees("Order cancelled");
  await buyer.win();
  assert.equal((await sale.orders()).length, 2);
  assert.equal(buyer.sent.length, 2);
});

/** Runs in the page, in place of Cloudflare's script: a widget that wants a click. */
function fakeWidget() {
  window.turnstile = {
    render(into, { sitekey, cData, callback }) {
      const box = into.appendChild(document.createElement("button"));
      box.textContent = box.id = "human";
      box.onclick = async () => callback(await window.issueToken(sitekey, cData));
      return box.id;
    },
    remove: (id) => document.getElementById(id).remove(),
  };
}

test("an order waits for Turnstile's widget, and a refused token gets another try", async (t) => {
  const turnstile = await startTurnstile(t);
  const server = await startServer(t, { env: turnstile.env });
  const sale = await server.openSale({ challenge: { type: "turnstile", site_key: SITE_KEY } });
  const siteKeys = [];
  const buyer = await visit(t, sale, {
    async prepare(page) {
      await page.exposeFunction("issueToken", (siteKey, cdata) =>
        siteKeys.push(siteKey) === 1 ? "not a token" : turnstile.issue(cdata),
      );
      await page.route("https://challenges.cloudflare.com/**", (route) =>
        route.fulfill({ contentType: "text/javascript", body: `(${fakeWidget})()` }),
      );
    },
  });
  await buyer.buy();
  await buyer.sees("Placing your order");
  assert.equal(buyer.sent.length, 0);
  await buyer.tap("human");
  await until(() => turnstile.calls === 1);
  await buyer.tap("human");
  await buyer.sees("It’s yours!");
  assert.deepEqual(siteKeys, [SITE_KEY, SITE_KEY]);
});

test("a 429 is waited out, and does not look like the end of the sale", async (t) => {
  const { buyer, page } = await visitOpenSale(t);
  await page.route(ORDER_URL, (route) => route.fulfill({ status: 429 }));
  await buyer.buy();
  await page.getByText("Busy. Trying again").waitFor();
  await page.unroute(ORDER_URL);
  await buyer.sees("It’s yours!");
});

test("a page has only the parts that its sale uses, and none of its secrets", async (t) => {
  const server = await startServer(t);
  const pageOf = async (fields, headers) =>
    server.visitor.get(`/s/${(await server.createSale(fields)).id}`, headers);
  const plain = await pageOf(SHOP);
  assert.doesNotMatch(plain.text, /waiting room|\/stream|\/access|\/challenge|a guest/);
  assert.doesNotMatch(plain.headers["content-security-policy"], /cloudflare/);

  const opens_at = fromNow(300);
  const fullest = {
    ...FULL_SALE,
    opens_at: fromNow(600),
    queue: {},
    challenge: { type: "work" },
    guests: true,
    presales: [
      { id: "fans", opens_at, code: "open sesame" },
      { id: "club", opens_at, claim: { name: "club_tier", value: "platinum" } },
    ],
  };
  const screened = await pageOf({ ...fullest, ...VERIFIED_ONLY, guests: false });
  assert.doesNotMatch(screened.text, /sesame|club_tier|platinum|phone_verified|cloudflare/);
  const { bytes } = await pageOf(fullest, { "accept-encoding": "gzip" });
  t.diagnostic(`${bytes.length} bytes gzipped`);
  assert.ok(bytes.length < 30_000, `${bytes.length} bytes`);
});
