import assert from "node:assert/strict";
import { test } from "node:test";
import { buyerToken, fromNow, startServer, until } from "../support/index.js";
import { ORDER_URL, SHOP, visit, visitOpenSale } from "./visit.js";

/** Ann's token, issued `age` seconds ago and good for `left` more. */
function token(age, left) {
  const now = Math.floor(Date.now() / 1000);
  return buyerToken("ann", { iat: now - age, exp: now + left });
}

/**
 * A shop that sends the buyer straight back, with `nextToken()` if that gives one. `share` fixes
 * the page's dice, and `skip` moves its monotonic clock, as if that long had passed.
 */
function fakeShop(nextToken, share = 0) {
  const trips = [];
  let page;
  let loads = 0;
  const prepare = async (opened) => {
    page = opened.on("load", () => loads++);
    await page.addInitScript((share) => {
      const now = performance.now.bind(performance);
      window.skippedMs = 0;
      performance.now = () => now() + window.skippedMs;
      Math.random = () => share;
    }, share);
    await page.route(/\/shop\/login/, (route) => {
      const query = new URL(route.request().url()).searchParams;
      const next = nextToken();
      trips.push(query);
      const location = query.get("return_to") + (next ? `#token=${next}` : "");
      return route.fulfill({ status: 303, headers: { location } });
    });
  };
  const skip = async (seconds) => {
    // The server's own time would put the page's clock right again.
    await page.route(/\/state/, () => {});
    await page.evaluate((ms) => (window.skippedMs += ms), seconds * 1000);
  };
  return { trips, prepare, skip, loads: () => loads };
}

/** Lets the page think twice about its token. */
const tick = (page) => page.evaluate(() => new Promise((done) => setTimeout(done, 450)));

async function countdown(t, seconds, options) {
  const server = await startServer(t);
  const opens_at = fromNow(seconds);
  const sale = await server.createSale({ ...SHOP, ask_address: true, opens_at });
  const buyer = await visit(t, sale, options);
  return { buyer, page: buyer.page, secondsLeft: () => (Date.parse(opens_at) - Date.now()) / 1000 };
}

test("a token that would not last the opening is renewed at the page's own moment", async (t) => {
  const { trips, prepare, skip } = fakeShop(() => token(0, 3600), 0.5);
  const { buyer, page } = await countdown(t, 630, { token: token(3000, 700), prepare });
  await buyer.sees("On sale soon");
  await page.getByLabel("Delivery address").fill("2 River Road");
  await tick(page);
  await skip(240);
  await tick(page);
  assert.equal(trips.length, 0);

  await Promise.all([page.waitForEvent("load"), skip(80)]);
  assert.deepEqual([trips.length, trips[0].get("renew")], [1, "1"]);
  assert.equal(await page.getByLabel("Delivery address").inputValue(), "2 River Road");
});

test("a shop that gives short tokens, or none, is visited once", async (t) => {
  for (const next of [() => token(3000, 101), () => null]) {
    const { trips, prepare, loads } = fakeShop(next);
    const { buyer, page } = await countdown(t, 600, { token: token(3000, 100), prepare });
    await until(() => loads() > 1, "a trip");
    await buyer.sees("On sale soon");
    await tick(page);
    assert.equal(trips.length, 1);
  }
});

test("in the last moments the page stays, and shows its token to the server again", async (t) => {
  const { trips, prepare, skip } = fakeShop(() => token(0, 3600));
  const { buyer, page, secondsLeft } = await countdown(t, 29, { token: token(3000, 100), prepare });
  await buyer.sees("On sale soon");
  await tick(page);
  const [check] = await Promise.all([page.waitForRequest(/\/me\?/), skip(secondsLeft() - 5)]);
  assert.match(check.headers().authorization, /^Bearer ey/);
  assert.equal(trips.length, 0);
});

test("a token that would run out during a hold is renewed, and the order stays", async (t) => {
  const { trips, prepare } = fakeShop(() => token(0, 3600));
  const { buyer, page } = await visitOpenSale(t, {}, { token: token(3000, 65), prepare });
  await buyer.lit();
  await tick(page);
  assert.equal(trips.length, 0);

  await Promise.all([page.waitForEvent("load"), buyer.buy()]);
  await buyer.sees("It’s yours!");
  assert.deepEqual([trips.length, buyer.sent.length], [1, 1]);
});

test("an order that meets a 401 is sent again, with its key, after signing in", async (t) => {
  const { prepare } = fakeShop(() => token(0, 3600));
  const { sale, buyer, page } = await visitOpenSale(t, { ask_address: true }, { prepare });
  const spoil = (route) =>
    route.continue({ headers: { ...route.request().headers(), authorization: "Bearer stale" } });
  await page.route(ORDER_URL, spoil, { times: 1 });
  await page.getByLabel("Delivery address").fill("2 River Road");
  await buyer.buy();
  await page.getByRole("link", { name: "Sign in" }).click();
  await buyer.sees("It’s yours!");
  assert.deepEqual(buyer.sent[1], buyer.sent[0]);
  assert.equal((await sale.orders())[0].address, "2 River Road");
});
