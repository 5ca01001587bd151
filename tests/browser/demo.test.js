import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { launchBrowser, openPage } from "../support/browser.js";
import { cleanUp, Command, run, temporaryFolder, until } from "../support/index.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** `flags` are separated by spaces. The demo keeps its files in `folder`. */
async function startDemo(t, flags, env = {}) {
  const folder = temporaryFolder(t);
  const demo = new Command(["demo", ...flags.split(" ")], {
    env: { TMPDIR: folder, DISPLAY: undefined, WAYLAND_DISPLAY: undefined, ...env },
  });
  cleanUp(t, () => demo.child.kill("SIGKILL"));
  const [link] = await until(() => {
    assert.equal(demo.ending, null, demo.stderr);
    return /http:\S+(?=\n)/.exec(demo.stdout);
  }, "the demo's link");
  return { demo, link, folder };
}

async function signIn(page, link, name) {
  await page.goto(link);
  await page.getByRole("link", { name: /sign in/i }).click();
  await page.getByLabel("Your name").fill(name);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL((url) => url.href.startsWith(link));
}

async function orderAndCheckOut(page, item) {
  await page.getByRole("radio", { name: item }).check();
  await page.getByRole("button", { name: "Buy now" }).click();
  await page.getByRole("link", { name: "Go to checkout" }).click();
}

const shows = (page, heading) => page.getByRole("heading", { name: heading }).waitFor();

test("a person signs in, wins and pays, and Ctrl-C ends with an audit", async (t) => {
  const { demo, link, folder } = await startDemo(t, "--crowd 0 --opens-in 2 --seconds 600");
  const page = await openPage(t, browser, { viewport: { width: 375, height: 720 } });
  await signIn(page, link, '<b>"新" & co');
  await orderAndCheckOut(page, "Terrace");
  await page.getByRole("button", { name: "Pay 48.00 USD" }).click();
  await shows(page, "Order confirmed");
  assert.ok(await page.locator("header img").evaluate((picture) => picture.naturalWidth > 0));
  await until(() => demo.stdout.includes("1 paid, 0 held, 119 left"));

  assert.equal(readdirSync(folder).length, 1);
  const { code, stdout, stderr } = await demo.finish("SIGINT");
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.match(stdout, /48\.00/);
  assert.match(stdout, /passed/i);
  assert.deepEqual(readdirSync(folder), []);
});

// Both spend their time waiting for holds to run out.
describe("holds that are abandoned", { concurrency: true }, () => {
  test("the crowd buys everything, abandoned holds included, and the demo ends", async (t) => {
    const { demo, folder } = await startDemo(t, "--crowd 300 --stock 12 --opens-in 0 --seconds 18");
    const { code, stdout, stderr } = await demo.finish();
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });

    const tally = /(\d+) won \((\d+) walked away without paying\) and (\d+) were/.exec(stdout);
    const [won, walkedAway, lost] = tally.slice(1).map(Number);
    assert.ok(walkedAway > 0);
    assert.equal(won - walkedAway, 12);
    assert.equal(won + lost, 300);
    assert.match(stdout, /12 paid, 0 held, 0 left, \d+ turned away; closed\n/);
    assert.match(stdout, /passed/i);
    assert.ok(!stdout.includes("\x1b"), "only a terminal gets escape codes");
    assert.deepEqual(readdirSync(folder), []);
  });

  test("a payment that comes after the ticket has gone is refunded", async (t) => {
    const { demo, link } = await startDemo(t, "--crowd 0 --stock 3 --opens-in 0 --seconds 45");
    const [slow, quick] = [await openPage(t, browser), await openPage(t, browser)];
    await signIn(slow, link, "slow");
    await orderAndCheckOut(slow, "Boat");
    await until(() => /1 held[^]*0 held/.test(demo.stdout));
    await signIn(quick, link, "quick");
    await orderAndCheckOut(quick, "Boat");

    await slow.getByRole("button", { name: "Pay" }).click();
    await shows(slow, "Too late");
    const { code, stdout } = await demo.finish("SIGTERM");
    assert.equal(code, 0);
    assert.match(stdout, /taken 90\.00, returned 90\.00/);
  });
});

test("the shop refuses a bad name or order", async (t) => {
  const { link } = await startDemo(t, "--crowd 0 --opens-in 600");
  const page = await openPage(t, browser);
  await page.goto(link);
  const login = await page.getByRole("link", { name: /sign in/i }).getAttribute("href");
  const post = (path, body) => fetch(new URL(path, login), { method: "POST", body });

  assert.equal((await post("/login", "name=%FF")).status, 422);
  assert.equal((await post("/login", `name=${"x".repeat(300)}`)).status, 422);
  assert.equal((await post("/checkout", "order=../sales")).status, 404);
  assert.equal((await post("/checkout", `order=${"0".repeat(32)}`)).status, 409);
  assert.equal((await fetch(new URL(`/checkout?order=${"0".repeat(32)}`, login))).status, 404);
});

test("with a display, the link is opened in the user's browser", async (t) => {
  const bin = temporaryFolder(t);
  const opened = join(bin, "opened");
  writeFileSync(join(bin, "xdg-open"), `#!/bin/sh\necho "$1" >'${opened}'\n`);
  chmodSync(join(bin, "xdg-open"), 0o755);

  const PATH = bin + delimiter + process.env.PATH;
  const { link } = await startDemo(t, "--crowd 0", { PATH, DISPLAY: "pretend" });
  await until(() => existsSync(opened) && readFileSync(opened, "utf8") === `${link}\n`);
});

test("a wrong option or a taken port is explained, and leaves no files", async (t) => {
  const wrong = await run(["demo", "--stock", "2"]);
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /--stock/);

  const { host } = new URL((await startDemo(t, "--crowd 0")).link);
  const TMPDIR = temporaryFolder(t);
  const taken = await run(["demo", "--listen", host], { env: { TMPDIR } });
  assert.equal(taken.code, 1);
  assert.match(taken.stderr, /in use/i);
  assert.deepEqual(readdirSync(TMPDIR), []);
});
