import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  ANY_PORTS,
  atOnce,
  expectReply,
  ROOT,
  run,
  startServer,
  tally,
  until,
} from "../support/index.js";
import { openOnAll, startNodes } from "../support/nodes.js";
import {
  cutOff,
  follow,
  promote,
  startCluster,
  startDurable,
  startReplicated,
  startSentinel,
} from "../support/redis-groups.js";
import { succeed } from "../support/stores.js";

let buyers = 0;

function order(node, sale, count) {
  return atOnce(count, () => node.buyer(`buyer-${++buyers}`).order(sale));
}

async function sell(node, sale, count) {
  assert.deepEqual(tally(await order(node, sale, count)), { 201: count });
}

/** Makes the journal, and sells 40 of 100 on one node. */
async function sellForty(t, store) {
  await succeed("init", "--store", store);
  const node = await startServer(t, { store });
  const sale = await node.openSale({ stock: 100 });
  await sell(node, sale, 40);
  return { node, sale };
}

async function held(node, sale) {
  return (await node.admin.read(sale.path)).counts.held;
}

/** Asks as a process that has never seen the journal. */
async function expectHalt(store, reason) {
  const { code, stdout } = await run(["resume", "--store", store]);
  assert.match(stdout, reason);
  assert.equal(code, 1);
}

describe("a journal in Redis", { concurrency: 3 }, () => {
  it("needs no more than the documented ACL rule, also to replicate and erase", async (t) => {
    const [redis] = await startReplicated(t, 1);
    const manual = readFileSync(join(ROOT, "docs/stores.md"), "utf8");
    for (const line of manual.match(/^ACL SETUSER.*/gm)) await redis.command(...line.split(" "));
    const store = `redis://onsale:PASSWORD@127.0.0.1:${redis.port}?replicas=1`;
    await succeed("init", "--store", store);
    const nodes = await startNodes(t, 2, store);
    const sale = await openOnAll(nodes, { stock: 100, price: "0.00" });
    for (let round = 0; round < 4; round++) await atOnce(2, (i) => sell(nodes[i], sale, 5));

    const folder = join(redis.folder, "appendonlydir");
    const isOnDisk = () =>
      readdirSync(folder).some((file) => readFileSync(join(folder, file)).includes("buyer-"));
    await redis.command("CONFIG", "SET", "rdbcompression", "no");
    assert.ok(isOnDisk());
    await sale.steer("close");
    assert.ok((await sale.delete()).status < 300);
    await until(() => /Background AOF rewrite finished/.test(redis.log));
    assert.deepEqual(await redis.command("ACL", "LOG"), []);
    await redis.stop();
    assert.ok(!isOnDisk());
    assert.doesNotMatch(nodes[0].log + nodes[1].log, /PASSWORD/);
  });

  it("takes the operator's word for settings that are hidden", async (t) => {
    const redis = await startDurable(t, { "rename-command": ["CONFIG", ""] });
    const { code, stderr } = await run(["init", "--store", redis.url]);
    assert.equal(code, 1);
    assert.match(stderr, /appendonly.*assume_durable=true/);
    await sellForty(t, `${redis.url}?assume_durable=true`);
  });

  it("is not served with an eviction policy, which is named", async (t) => {
    const redis = await startDurable(t);
    await succeed("init", "--store", redis.url);
    await redis.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");

    const { code, stderr } = await run(["serve", "--store", redis.url, ...ANY_PORTS]);

    assert.equal(code, 1);
    assert.match(stderr, /maxmemory-policy allkeys-lru/);
  });

  it("makes no part of an order while it is full, and sells on once it has room", async (t) => {
    const redis = await startDurable(t);
    const { node, sale } = await sellForty(t, redis.url);
    const before = await sale.orders();
    const late = node.buyer("late");

    await redis.command("CONFIG", "SET", "maxmemory", 1);
    expectReply(await late.order(sale, undefined, "key"), 503);
    await until(() => /Redis is full: raise its maxmemory/.test(node.log));
    await redis.command("CONFIG", "SET", "maxmemory", 0);
    await node.untilReady();

    assert.deepEqual(await sale.orders(), before);
    await late.hold(sale, undefined, "key");
    assert.equal(await held(node, sale), 41);
    await node.audit();
  });

  it("stops selling while an eviction policy is set", async (t) => {
    const redis = await startDurable(t);
    const { node, sale } = await sellForty(t, redis.url);
    await redis.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    await until(() => /maxmemory-policy allkeys-lru/.test(node.log));
    expectReply(await node.buyer("late").order(sale), 503);
    await redis.command("CONFIG", "SET", "maxmemory-policy", "noeviction");
    await node.untilReady();
    assert.equal(await held(node, sale), 40);
  });

  it("takes a crash of the primary for a restart, and a restarted replica for none", async (t) => {
    const [primary, replica] = await startReplicated(t, 1);
    const { node, sale } = await sellForty(t, primary.url);
    await cutOff(replica, primary);
    await primary.stop("SIGKILL");
    await primary.start();
    await until(async () => (await order(node, sale, 1))[0].status === 201);
    assert.equal(await held(node, sale), 41);

    await replica.stop();
    await replica.start();
    await expectHalt(replica.url, /failed over/);
  });

  it("halts on a promoted replica that was not waited for, until it is resumed", async (t) => {
    const [primary, replica] = await startReplicated(t, 1);
    const { node, sale } = await sellForty(t, primary.url);
    await cutOff(replica, primary);
    await sell(node, sale, 30);
    await node.stop();
    await promote(replica);

    const fresh = await startServer(t, { store: replica.url, halted: true });
    await until(() => /sales are halted: .*not known to have every entry/.test(fresh.log));
    expectReply(await fresh.buyer("eager").order(sale), 503);
    await expectHalt(replica.url, /not known to have every entry/);

    await succeed("resume", "--store", replica.url, "--accept-loss");
    await fresh.untilReady();
    assert.equal(await held(fresh, sale), 40);
  });

  it("neither confirms nor shows what its replica lacks, and so fails over whole", async (t) => {
    const [primary, replica] = await startReplicated(t, 1);
    const { node, sale } = await sellForty(t, `${primary.url}?replicas=1`);
    const reader = await startServer(t, { store: primary.url });
    replica.freeze();
    for (const reply of await order(node, sale, 30)) expectReply(reply, 503);
    await until(() => /did not confirm/.test(reader.log));
    assert.notEqual((await run(["audit", "--store", primary.url])).code, 0);
    await Promise.all([node.kill(), reader.kill(), primary.stop("SIGKILL")]);
    replica.thaw();

    await promote(replica);
    await follow(await startDurable(t), replica);
    const fresh = await startServer(t, { store: replica.url });
    assert.ok((await held(fresh, sale)) >= 40);
    await sell(fresh, sale, 1);
    await fresh.audit();
  });

  it("halts when the promoted replica is one of more than were waited for", async (t) => {
    const [primary, behind] = await startReplicated(t, 2);
    const { node, sale } = await sellForty(t, `${primary.url}?replicas=1`);
    await cutOff(behind, primary);
    await sell(node, sale, 30);
    await promote(behind);
    await expectHalt(behind.url, /failed over/);
  });

  it("lets no other replica stand in for one that would be trusted", async (t) => {
    const [primary, heir] = await startReplicated(t, 1);
    const store = `${primary.url}?replicas=1`;
    const { node, sale } = await sellForty(t, store);
    await cutOff(heir, primary);
    await until(async () => (await order(node, sale, 1))[0].status === 503);
    await follow(await startDurable(t), primary);
    await expectHalt(store, new RegExp(`replaced or dropped.*:${heir.port}`));

    await succeed("resume", "--store", store, "--accept-loss");
    await until(async () => (await order(node, sale, 1))[0].status === 201);
  });

  it("follows Sentinel to a complete replica with no operator", async (t) => {
    const [primary, replica] = await startReplicated(t, 1);
    const sentinel = await startSentinel(t, primary);
    const { node, sale } = await sellForty(t, `redis+sentinel://${sentinel}/sales?replicas=1`);
    await primary.stop("SIGKILL");
    await until(() => /(MASTER|PRIMARY) MODE enabled/.test(replica.log));
    await primary.start({ replicaof: ["127.0.0.1", replica.port] });
    await until(async () => (await order(node, sale, 1))[0].status === 201);
    assert.ok((await held(node, sale)) >= 41);
    assert.doesNotMatch(node.log, /halted/);
  });

  it("follows its slot around a cluster, and writes nothing while it is split", async (t) => {
    const [from, to] = await startCluster(t);
    const { node, sale } = await sellForty(t, to.url);
    const slot = await from.command("CLUSTER", "KEYSLOT", "{main}");
    const move = (key) => from.command("MIGRATE", "127.0.0.1", to.port, key, 0, 5000);
    await to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", from.id);
    await from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", to.id);
    await move("onsale:{main}:frames");
    expectReply(await node.buyer("early").order(sale), 503);

    for (const key of await from.command("CLUSTER", "GETKEYSINSLOT", slot, 100)) await move(key);
    await node.untilReady();
    await sell(node, sale, 10);
    for (const member of [to, from])
      await member.command("CLUSTER", "SETSLOT", slot, "NODE", to.id);
    await sell(node, sale, 10);
    assert.equal(await held(node, sale), 60);
    await node.audit();
  });
});
