import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { startCommitCutter } from "../support/commit-cutter.js";
import { expectReply, run, startServer, until } from "../support/index.js";
import { seenFrom, startNodes, untilAllHalted } from "../support/nodes.js";
import { RETRIES_FREELY, Rush, sellOutThrough } from "../support/rush.js";
import { newJournal, snapshot, STORES, succeed } from "../support/stores.js";

for (const [kind, { start, crash, empty }] of Object.entries(STORES)) {
  it(`three nodes under load on ${kind}`, async (t) => {
    const daemon = await start(t);
    const threeNodes = async (t) => startNodes(t, 3, await newJournal(daemon.url), RETRIES_FREELY);

    await t.test("keep every order when each is killed in turn", async (t) => {
      const nodes = await threeNodes(t);
      for (const node of nodes)
        await sellOutThrough(nodes, () => node.kill().then(() => node.start()));
    });

    await t.test("keep every order when all are killed at once", async (t) => {
      const nodes = await threeNodes(t);
      await sellOutThrough(nodes, async () => {
        await Promise.all(nodes.map((node) => node.kill()));
        await Promise.all(nodes.map((node) => node.start()));
      });
    });

    await t.test("sell out while one is frozen, which then sells nothing twice", async (t) => {
      const nodes = await threeNodes(t);
      for (const [index, node] of nodes.entries()) {
        await sellOutThrough(nodes, async (sale) => {
          node.freeze();
          await (await seenFrom(nodes[(index + 1) % 3], sale)).untilPhase("all_held");
          node.thaw();
        });
      }
    });

    await t.test("keep every order when the replies to commits are cut", async (t) => {
      const cutter = await startCommitCutter(t, await newJournal(daemon.url));
      const nodes = await startNodes(t, 3, cutter.store, RETRIES_FREELY);
      await sellOutThrough(nodes, async () => {
        for (let cut = 0; cut < 3; cut++) await cutter.dropReply("buyer-");
      });
    });

    await t.test("go on by themselves after the store crashes", async (t) => {
      const nodes = await threeNodes(t);
      await sellOutThrough(nodes, () => crash(daemon).then(() => daemon.start()));
      for (const node of nodes) assert.doesNotMatch(node.log, /halted/);
    });

    await t.test("stop when the store is emptied, and come back from a backup", async (t) => {
      const nodes = await threeNodes(t);
      const [{ store }] = nodes;
      const rush = await Rush.open(nodes);
      const restore = await snapshot(t, daemon);
      await rush.run(async () => {
        await empty(daemon, store);
        await untilAllHalted(nodes);
        rush.giveUp();
      });

      for (const node of nodes) expectReply(await node.buyer("late").order(rush.sale), 503);
      assert.match((await run(["audit", "--store", store])).stderr, /onsale init/);

      // The backup is older than what the nodes have seen, so they do not take it on trust.
      await restore();
      await until(async () => /is halted/.test((await run(["resume", "--store", store])).stdout));
      await succeed("resume", "--store", store, "--accept-loss");
      await rush.checkKeptOrRecalled();
      await sellOutThrough(nodes, () => {});
    });
  });

  describe(`the last unit on ${kind}`, () => {
    it("has one owner when a commit's fate is unknown", async (t) => {
      const cutter = await startCommitCutter(t, await newJournal((await start(t)).url));
      const node = await startServer(t, { store: cutter.store, ...RETRIES_FREELY });
      const order = (name, sale) => node.buyer(name).order(sale, { quantity: 1 }, "key");
      const insist = (name, sale) =>
        until(async () => {
          const reply = await order(name, sale);
          return reply.status !== 503 && reply;
        });

      await t.test("its reply is lost: the buyer has it, and never hears otherwise", async () => {
        const sale = await node.openSale({ stock: 1 });
        await Promise.all([
          cutter.dropReply("the-unsure-one"),
          order("the-unsure-one", sale).then((reply) => expectReply(reply, 503)),
        ]);
        const held = expectReply(await insist("the-unsure-one", sale), 200);
        assert.deepEqual(await sale.orders(), [held]);
      });

      await t.test("it reaches the store late: it changes nothing", async () => {
        const sale = await node.openSale({ stock: 1 });
        const holding = cutter.holdBack("the-delayed-one");
        expectReply(await order("the-delayed-one", sale), 503);
        await until(async () => (await node.admin.get(`${sale.path}/orders`)).status === 200);
        const deliver = await holding;
        await deliver();

        const held = expectReply(await insist("another", sale), 201);
        assert.deepEqual(await sale.orders(), [held]);
      });
      await node.audit();
    });
  });
}
