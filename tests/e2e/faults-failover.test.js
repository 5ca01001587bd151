import assert from "node:assert/strict";
import { it } from "node:test";
import { expectReply } from "../support/index.js";
import { startNodes, untilAllHalted } from "../support/nodes.js";
import { startPostgres } from "../support/postgres.js";
import { follow, promote, startDurable, startReplicated } from "../support/redis-groups.js";
import { RETRIES_FREELY, Rush, sellOutThrough } from "../support/rush.js";
import { newJournal, STORES, succeed } from "../support/stores.js";

/** Each gives a primary, a replica and the URL of both. With `confirms`, commits wait for it. */
const pairs = {
  async postgres(t, confirms) {
    const primary = await startPostgres(t);
    const replica = await primary.startStandby(t, "second");
    if (confirms) await primary.set("synchronous_standby_names", "second");
    const url = primary.url.replace("@", `@127.0.0.1:${replica.port},`);
    return { primary, url, takeOver: () => replica.run("SELECT pg_promote()") };
  },

  async redis(t, confirms) {
    const [[primary, replica], spare] = await Promise.all([startReplicated(t, 1), startDurable(t)]);
    const url = `${primary.url},127.0.0.1:${replica.port}?replicas=${confirms ? 1 : 0}`;
    return { primary, url, takeOver: () => promote(replica).then(() => follow(spare, replica)) };
  },
};

for (const [kind, startPair] of Object.entries(pairs)) {
  async function setUp(t, confirms) {
    const { primary, url, takeOver } = await startPair(t, confirms);
    const nodes = await startNodes(t, 3, await newJournal(url), RETRIES_FREELY);
    return { nodes, failOver: () => STORES[kind].crash(primary).then(takeOver) };
  }

  it(`three nodes under load follow ${kind} to a complete replica, losing nothing`, async (t) => {
    const { nodes, failOver } = await setUp(t, true);
    await sellOutThrough(nodes, failOver);
    for (const node of nodes) assert.doesNotMatch(node.log, /halted/);
  });

  it(`three nodes under load halt when ${kind} promotes one that may be behind`, async (t) => {
    const { nodes, failOver } = await setUp(t, false);
    const rush = await Rush.open(nodes);
    await rush.run(async () => {
      await failOver();
      await untilAllHalted(nodes);
      rush.giveUp();
    });
    for (const node of nodes) expectReply(await node.buyer("late").order(rush.sale), 503);

    await succeed("resume", "--store", nodes[0].store, "--accept-loss");
    await rush.checkKeptOrRecalled();
    await sellOutThrough(nodes, () => {});
  });
}
