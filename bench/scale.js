// One very large sale: memory, pauses, start-up and a mass expiry.  node bench/scale.js [ORDERS]
import { setTimeout as sleep } from "node:timers/promises";
import { expectReply } from "../tests/support/index.js";
import * as rig from "./rig.js";

const ORDERS = Number(process.argv[2] ?? 5_000_000);
const LONGEST_GRACE = 3600;

async function fill(t, server, sale) {
  const orders = rig.orderFile(t, sale, ORDERS);
  const before = rig.residentBytes(server);
  const report = rig.expectOnly(await rig.load(server.url, 200, orders), 201);
  rig.show("Orders placed, on 200 connections", report.perSecond, "a second");
  rig.show("Slowest answer as they accumulate", report.slowest, "ms", 1);
  rig.show("Memory for each", (rig.residentBytes(server) - before) / ORDERS, "bytes");
}

async function restart(server, when) {
  await server.kill();
  rig.show(`Ready again after kill -9, ${when}`, await rig.seconds(() => server.start()), "s", 2);
}

// Every hold is past its deadline, so taking the grace away makes them all due at once.
async function expireTogether(t, server, sale) {
  const other = await server.openSale({ stock: 1_000_000 });
  const buying = rig.load(server.url, 10, rig.orderFile(t, other, 100_000), 120);
  await sleep(1000);
  const took = await rig.seconds(async () => {
    expectReply(await sale.put({ grace_seconds: 0 }), 200);
    while ((await sale.counts()).held > 0) await sleep(100);
  });
  buying.stop();
  rig.show("All of them expire in", took, "s", 2);
  rig.show(
    "Slowest order on another sale meanwhile",
    rig.expectOnly(await buying, 200, 201).slowest,
    "ms",
    1,
  );
}

await rig.session(async (t) => {
  const server = await rig.startPinnedServer(t, { flags: rig.NO_RATE_LIMIT });
  const sale = await server.openSale({
    stock: ORDERS,
    hold_seconds: 1,
    grace_seconds: LONGEST_GRACE,
  });
  await fill(t, server, sale);
  await restart(server, "with all held");
  await expireTogether(t, server, sale);
  await restart(server, "with all expired");
  rig.show("Audit", await rig.seconds(() => server.audit()), "s", 2);
});
