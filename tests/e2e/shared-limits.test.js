import assert from "node:assert/strict";
import { test } from "node:test";
import { atOnce, expectReply, run, startServer, tally, until } from "../support/index.js";
import { startRedis } from "../support/redis.js";

const BURST = 200;

/** Two nodes that have nothing in common but their counters. */
async function startPair(t) {
  const redis = await startRedis(t);
  const flags = ["--rate-redis", redis.url, "--rate-limit", "1", "--rate-burst", `${BURST}`];
  const nodes = await atOnce(2, () => startServer(t, { flags: [...flags, "--ban-after", "0"] }));
  for (const node of nodes) await node.openSale({ id: "tour" });
  return { redis, nodes };
}

const ask = (node, name) => node.buyer(name).get("/v1/sales/tour/me");

/** How many requests, one after another, get through before the first refusal. */
async function allowance(node, name) {
  for (let count = 0; ; count++) {
    const reply = await ask(node, name);
    if (reply.status === 200) continue;
    expectReply(reply, 429, "too_many_requests");
    return count;
  }
}

async function expectShared([first, second], name) {
  assert.ok((await allowance(first, name)) >= BURST - 8);

  // The second node hears of it with its own reports, which another thread sends. So these requests
  // come at a poll's pace, and leave that thread seconds.
  let served = 0;
  await until(async () => {
    assert.ok(served++ < BURST / 2, "the second node gave an allowance of its own");
    return (await ask(second, name)).body.code === "too_many_requests";
  });
}

test("an allowance used on one node is used on all, and a crowd costs Redis nothing", async (t) => {
  const { redis, nodes } = await startPair(t);
  const crowd = await atOnce(120, (n) => ask(nodes[n % 2], `buyer-${n % 39}`));
  assert.deepEqual(tally(crowd), { 200: 120 });

  await expectShared(nodes, "noisy");
  const keys = await redis.command("keys", "*");
  assert.equal(keys.length, 1);
  assert.match(keys[0], /^onsale:rate:buyer:[0-9a-f]{64}$/);
  assert.ok((await redis.command("pttl", keys[0])) > 0);
  expectReply(await ask(nodes[1], "calm"), 200);
});

test("each node keeps its own limit while Redis is away, and shares when it is back", async (t) => {
  const { redis, nodes } = await startPair(t);
  redis.freeze();
  for (const node of nodes) {
    assert.ok((await allowance(node, "noisy")) >= BURST);
    await until(() => /counted by this node alone/.test(node.log));
  }
  await redis.stop("SIGKILL");
  await redis.start();
  for (const node of nodes) {
    let probes = 0;
    await until(async () => {
      await ask(node, `probe-${Math.floor(probes++ / 8)}`);
      return /shared again/.test(node.log);
    });
  }
  await expectShared(nodes, "later");
});

test("a bad URL is refused without being repeated", async () => {
  const { code, stderr } = await run(["serve", "--rate-redis", "redis://:hunter2@127.0.0.1:port"]);
  assert.equal(code, 2);
  assert.match(stderr, /--rate-redis: /);
  assert.doesNotMatch(stderr, /hunter2/);
});
