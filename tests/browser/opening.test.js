import assert from "node:assert/strict";
import { test } from "node:test";
import { fromNow, startServer, untilPast } from "../support/index.js";
import { visit } from "./visit.js";

const MINUTE_MS = 60_000;

/** Runs in the page. A new file's date is the machine's, whatever the page's clock is told. */
function recordLighting() {
  new MutationObserver(() => {
    if (document.querySelector("#buy[aria-disabled=false]")) {
      window.litAtMs ??= new File([], "").lastModified;
    }
  }).observe(document, { subtree: true, attributes: true });
}

/** A buyer whose device is `errorMs` off, watching the last seconds of a countdown. */
async function watchCountdown(t, errorMs) {
  const server = await startServer(t);
  const sale = await server.createSale({ opens_at: fromNow(3600) });
  const buyer = await visit(t, sale, {
    async prepare(page) {
      await page.addInitScript(recordLighting);
      await page.clock.install({ time: Date.now() + errorMs });
    },
  });
  await buyer.sees("On sale soon");
  assert.match(await buyer.text("#timer"), /^(59\s+min|01\s+hours\s+00\s+min)/);
  assert.equal(await buyer.button.getAttribute("aria-disabled"), "true");

  // Moved only now, so that a slow start of the browser cannot use up the countdown.
  const opensAt = fromNow(3);
  await sale.put({ opens_at: opensAt });
  await buyer.lookAgain();
  await buyer.page.locator("#timer", { hasText: /^00min0\dsec/ }).waitFor();

  async function expectLitOnTime() {
    await buyer.lit();
    const lateMs = (await buyer.page.evaluate(() => window.litAtMs)) - Date.parse(opensAt);
    assert.ok(lateMs >= 0 && lateMs < 1000, `the button lit ${lateMs} ms after the opening`);
  }
  return { buyer, clock: buyer.page.clock, opensAt, expectLitOnTime };
}

for (const minutes of [5, -5]) {
  test(`the button lights on time with a clock ${minutes} minutes off`, async (t) => {
    const { buyer, expectLitOnTime } = await watchCountdown(t, minutes * MINUTE_MS);
    const urls = [];
    // The check of the token is due too, since the opening has been moved so near.
    buyer.page.on("request", (request) => /\/me$/.test(request.url()) || urls.push(request.url()));
    await expectLitOnTime();

    assert.ok(urls.length <= 3, `too many requests around the opening: ${urls}`);
    for (const url of urls) assert.match(url, /\/state\?v=.+/);
    assert.equal(new Set(urls).size, urls.length);
  });
}

test("the button lights on time when the clock is changed", async (t) => {
  const { clock, expectLitOnTime } = await watchCountdown(t, 0);
  await clock.setSystemTime(Date.now() - 60 * MINUTE_MS);
  await expectLitOnTime();
});

test("the button lights on time after a sleep that stopped every timer", async (t) => {
  const { clock, opensAt, expectLitOnTime } = await watchCountdown(t, 0);
  const bedtime = Date.now();
  await clock.setFixedTime(bedtime);
  await clock.pauseAt(bedtime);
  await untilPast(opensAt, -500);
  await clock.setSystemTime(Date.now());
  await clock.resume();
  await expectLitOnTime();
});
