import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";
import { readFeed } from "../support/events.js";
import {
  ANY_PORTS,
  atOnce,
  expectReply,
  run,
  startServer,
  temporaryFolder,
} from "../support/index.js";
import { newJournal, STORES, succeed, unusedJournal } from "../support/stores.js";

async function expectRefusal(args, reason) {
  const { code, stderr } = await run(args);
  assert.equal(code, 1, stderr);
  assert.match(stderr, reason);
}

for (const [kind, { start }] of Object.entries(STORES)) {
  it(`an SQLite journal moves to ${kind} in mid-sale, and sells only there`, async (t) => {
    const file = join(temporaryFolder(t), "onsale.db");
    const [{ url }, server] = await Promise.all([start(t), startServer(t, { store: file })]);
    const sale = await server.openSale({ stock: 21 });
    const orders = await atOnce(20, (n) => server.buyer(`b${n}`).hold(sale, { quantity: 1 }, "k"));
    const feed = await readFeed(server);

    const store = unusedJournal(url);
    const move = (to, from = file) => ["init", "--store", to, "--from", from];
    await expectRefusal(move(store), /another|served|in use/);
    await server.stop();
    await expectRefusal(move(store, `${file}.typo`), /that exists/);
    await expectRefusal(move(await newJournal(url)), /already/);
    await succeed(...move(store));

    await expectRefusal(["serve", "--store", file, ...ANY_PORTS], /moved/);
    await expectRefusal(move(unusedJournal(url)), /moved/);
    await succeed("audit", "--store", file);

    server.store = store;
    await server.start();
    assert.deepEqual((await readFeed(server)).events, feed.events);
    const again = await server.buyer("b0").order(sale, { quantity: 1 }, "k");
    assert.deepEqual(expectReply(again, 200), orders[0]);
    const last = await server.buyer("last").hold(sale);
    expectReply(await server.buyer("late").order(sale), 409, "sold_out");
    const { events } = await readFeed(server, { after: feed.next, type: "order.held" });
    assert.deepEqual(
      events.map((event) => event.data),
      [last],
    );
    await server.audit();
  });
}
