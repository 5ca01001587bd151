import assert from "node:assert/strict";
import { test } from "node:test";
import { fromNow, startServer, untilPast } from "../support/index.js";
import { visit } from "./visit.js";

const MINUTE_MS = 60_000;
const TRIES = 3;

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
  const lastSeconds = buyer.page.locator("#timer", { hasText: /^00min0\dsec/ });
  await lastSeconds.or(buyer.page.locator("#buy[aria-disabled=false]")).first().waitFor();
  return { buyer, opensAt };
}

/**
 * The button must never light early. A busy machine can make it late, or add a request, so one
 * timely opening in a few will do.
 */
async function expectLitOnTime(t, errorMs, disturb) {
  const misses = [];
  while (misses.length < TRIES) {
    const { buyer, opensAt } = await watchCountdown(t, errorMs);
    const urls = [];
    // The check of the token is due too, since the opening has been moved so near.
    buyer.page.on("request", (request) => /\/me\?/.test(request.url()) || urls.push(request.url()));
    await disturb?.(buyer.page.clock, opensAt);
    await buyer.lit();

    const lateMs = (await buyer.page.evaluate(() => window.litAtMs)) - Date.parse(opensAt);
    assert.ok(lateMs >= 0, `the button lit ${-lateMs} ms before the opening`);
    for (const url of urls) assert.match(url, /\/state\?v=.+/);
    assert.equal(new Set(urls).size, urls.length);
    if (lateMs < 1000 && (disturb || urls.length <= 3)) return;
    misses.push(`${lateMs} ms late, after ${urls.length} requests`);
    await buyer.page.close();
  }
  assert.fail(`the button lit ${misses.join("; ")}`);
}

for (const minutes of [5, -5]) {
  test(`the button lights on time with a clock ${minutes} minutes off`, (t) =>
    expectLitOnTime(t, minutes * MINUTE_MS));
}

test("the button lights on time when the clock is changed", (t) =>
  expectLitOnTime(t, 0, (clock) => clock.setSystemTime(Date.now() - 60 * MINUTE_MS)));

test("the button lights on time after a sleep that stopped every timer", (t) =>
  expectLitOnTime(t, 0, async (clock, opensAt) => {
    const bedtime = Date.now();
    await clock.setFixedTime(bedtime);
    await clock.pauseAt(bedtime);
    await untilPast(opensAt, -500);
    await clock.setSystemTime(Date.now());
    await clock.resume();
  }));
