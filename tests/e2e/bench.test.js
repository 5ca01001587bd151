import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";
import { reportOf, startBench } from "../support/rehearsal.js";
import {
  cleanUp,
  definition,
  expectReply,
  startServer,
  temporaryFile,
  temporaryFolder,
  until,
} from "../support/index.js";

async function expectFailure(command, message, code = 1) {
  const result = await command.finish();
  assert.match(result.stderr, message);
  assert.equal(result.code, code);
}

const salesOf = async (server) => (await server.admin.read("/v1/sales")).sales;
const bansOf = async (server) => (await server.admin.read("/v1/bans")).bans;
const untilSelling = (server) =>
  until(async () => (await salesOf(server)).find((sale) => sale.counts.held > 0), "an order");

/** TLS in front of a port, under a certificate for 127.0.0.1 that only `cert` vouches for. */
async function startTls(t, url) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(temporaryFolder(t), name));
  const words =
    "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...words.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const proxy = tls.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (outer) => {
    const inner = net.connect(new URL(url).port, "127.0.0.1");
    outer.on("error", () => inner.destroy()).pipe(inner);
    inner.on("error", () => outer.destroy()).pipe(outer);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => proxy.close());
  return { port: proxy.address().port, cert };
}

describe("onsale bench", { concurrency: 3 }, () => {
  test("sells out a sale of its own, and leaves only the real ones", async (t) => {
    const server = await startServer(t);
    const real = await server.openSale();
    const report = await reportOf(startBench(server, { stock: 100, buyers: 150, seconds: 30 }));
    assert.deepEqual(
      [report.buyers, report.orders, report.paid, report.abandoned, report.requests],
      [150, 100, 80, 20, 230],
    );
    assert.deepEqual(report.refusals, { sold_out: 50 });
    assert.deepEqual(report.stock, {
      ok: true,
      mismatch: null,
      stock: 100,
      available: 0,
      held: 20,
      paid: 80,
    });
    assert.ok(report.orders_per_second < report.requests_per_second);
    assert.ok(
      0 < report.p50_ms && report.p50_ms <= report.p95_ms && report.p95_ms <= report.p99_ms,
    );
    assert.deepEqual([report.knee_per_second, report.held_back], [null, true]);
    assert.deepEqual(
      (await salesOf(server)).map(({ id, counts }) => [id, counts.available]),
      [[real.id, 10]],
    );
    await server.audit();
  });

  test("borrows a rehearsal, but neither a real sale nor another deployment's", async (t) => {
    const [server, other] = await Promise.all([startServer(t), startServer(t)]);
    const sale = await server.openSale({ id: "tour", rehearsal: true });
    const real = await other.openSale({ id: "tour" });
    await expectFailure(startBench(other, { sale: "tour" }), /tour is a real sale/);
    await expectFailure(startBench(server, { sale: "tour", url: other.url }), /different sales/);
    assert.deepEqual(await real.orders(), []);
    const plain = await server.openSale({ rehearsal: true, secret_url: false });
    await expectFailure(startBench(server, { sale: plain.id }), /needs `secret_url: true`/);

    await reportOf(startBench(server, { sale: "tour", buyers: 6, pay: 50, seconds: 30 }));
    assert.deepEqual(await sale.counts(), { stock: 10, available: 4, held: 3, paid: 3 });
    assert.equal(new Set((await sale.orders()).map((order) => order.buyer)).size, 6);
  });

  test("a spike goes through the waiting room of a sale file", async (t) => {
    const server = await startServer(t);
    const items = [
      { id: "ga", stock: 15, price: "25.00" },
      { id: "free", stock: 15, price: "0" },
    ];
    const file = temporaryFile(t, "sale.json", definition({ items, queue: { method: "arrival" } }));
    const report = await reportOf(
      startBench(server, { file, shape: "spike", rate: 200, seconds: 3, pay: 0 }),
    );
    assert.ok(report.orders > 0 && report.requests > report.buyers + report.paid);
    assert.equal(report.refusals.not_admitted, undefined);
    assert.ok(report.stock.held > 0 && report.stock.paid > 0);
    assert.deepEqual(await salesOf(server), []);
  });

  test("counts those never let in, and clears up a sale that was paused", async (t) => {
    const server = await startServer(t);
    const queue = { method: "arrival", admit_per_second: 2 };
    const file = temporaryFile(t, "sale.json", definition({ stock: 1000, queue }));
    const command = startBench(server, { file, rate: 100, seconds: 600, pay: 0, hammerers: 0 });
    const { id } = await untilSelling(server);
    await until(
      async () => (await server.visitor.read(`/v1/sales/${id}/state`)).queue.waiting >= 20,
    );
    expectReply(await server.admin.post(`/v1/sales/${id}/pause`), 200);
    const report = await reportOf(command, { signal: "SIGINT" });
    assert.ok(report.still_waiting > 0 && report.held_back, JSON.stringify(report));
    assert.deepEqual(await salesOf(server), []);
  });

  test("counts a stall against everyone who was due in it", async (t) => {
    const server = await startServer(t);
    const command = startBench(server, { rate: 200, seconds: 600, connections: 1, pay: 0 });
    await untilSelling(server);
    server.freeze();
    await sleep(800);
    command.child.kill("SIGINT");
    server.thaw();
    const report = await reportOf(command);
    assert.ok(report.unsent + report.buyers > 150);
    assert.ok(report.p95_ms > 400, `p95 is ${report.p95_ms} ms`);
  });

  test("Ctrl-C still reports, lifts the hammerers' bans and deletes the sale", async (t) => {
    const flags = ["--rate-limit", "2", "--rate-burst", "2", "--ban-after", "1"];
    const server = await startServer(t, { flags });
    const command = startBench(server, { rate: 20, seconds: 600, hammerers: 1 });
    const ban = await until(async () => (await bansOf(server))[0], "a ban");
    assert.match(ban.buyer, /^rehearsal-[0-9a-f]{16}-hammerer-0$/);
    const report = await reportOf(command, { signal: "SIGINT" });
    assert.ok(report.refusals.too_many_requests > 0);
    assert.match(report.notes[0], /stopped early/);
    assert.deepEqual([await bansOf(server), await salesOf(server)], [[], []]);
  });

  test("fails if the server lacks an order that it had confirmed", async (t) => {
    const server = await startServer(t);
    const command = startBench(server, { rate: 20, seconds: 600, pay: 0 });
    const { id } = await untilSelling(server);
    const [order] = (await server.admin.read(`/v1/sales/${id}/orders`)).orders;
    expectReply(await server.admin.post(`/v1/orders/${order.id}/cancel`), 200);
    const { orders, stock } = await reportOf(command, { signal: "SIGTERM", code: 1 });
    assert.equal(
      stock.mismatch,
      `the server has ${orders - 1} units held or paid, but had confirmed ${orders}`,
    );
  });

  test("says why tokens are refused, and signs the claims that it is given", async (t) => {
    const server = await startServer(t, { flags: ["--audience", "shop"] });
    await expectFailure(
      startBench(server, { seconds: 600 }),
      /refuses the buyers' tokens.*--claim/,
    );
    assert.deepEqual(await salesOf(server), []);
    assert.equal(
      (await reportOf(startBench(server, { claim: "aud=shop", buyers: 5, seconds: 30 }))).orders,
      5,
    );
    await expectFailure(startBench(server, { shape: "ramp" }), /needs --rate/, 2);
    await expectFailure(startBench(server, { claim: "sub=ann" }), /neither sub nor exp/, 2);
    await expectFailure(
      startBench(server, { html: join(temporaryFolder(t), "no/r.html") }),
      /cannot write/,
    );
  });

  test("speaks https, to a server whose certificate it can check", async (t) => {
    const server = await startServer(t);
    const { port, cert } = await startTls(t, server.url);
    const flags = { url: `https://127.0.0.1:${port}`, buyers: 50, seconds: 30 };
    const trusting = { env: { SSL_CERT_FILE: cert } };
    await expectFailure(startBench(server, flags), /self.signed certificate/);
    await expectFailure(
      startBench(server, { ...flags, url: `https://localhost:${port}` }, trusting),
      /hostname mismatch/i,
    );
    assert.equal((await reportOf(startBench(server, flags, trusting))).orders, 50);
  });
});
