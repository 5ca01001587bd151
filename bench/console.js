// What an open console costs the order path.  node bench/console.js [ORDERS] [ROUNDS]
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN_TOKEN } from "../tests/support/index.js";
import * as rig from "./rig.js";

const ORDERS = Number(process.argv[2] ?? 100_000);
const ROUNDS = Number(process.argv[3] ?? 7);

/** What two tabs ask, one on the overview and one on the sale, and how many ms apart. */
const pollsOf = (sale) => [
  ["/v1/stats", 1000],
  ["/v1/sales?phase=open,paused,all_held&limit=10", 3000],
  ["/v1/stats", 1000],
  [`/console/pulse?sale=${sale.id}`, 1000],
  [`${sale.path}/orders?limit=20`, 10_000],
];

/** Not through the tests' client, whose checks of each reply would take CPU from the load. */
async function poll(server, path, ms, signal) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  while (!signal.aborted) {
    const reply = await fetch(server.adminUrl + path, { headers });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${path}: ${text}`);
    await sleep(ms, null, { signal }).catch(() => {});
  }
}

async function ordersPerSecond(server, file, isWatched) {
  const sale = await server.openSale({ id: "watched", stock: ORDERS, secret_url: false });
  const running = rig.load(server.url, 200, file(sale));
  const closing = new AbortController();
  const polls = isWatched
    ? pollsOf(sale).map(([path, ms]) => poll(server, path, ms, closing.signal))
    : [];
  const [report] = await Promise.all([running.finally(() => closing.abort()), ...polls]);
  return rig.expectOnly(report, 201).perSecond;
}

await rig.session(async (t) => {
  // Each run has a new server, so one file of orders serves them all.
  let path;
  const file = (sale) => (path ??= rig.orderFile(t, sale, ORDERS));
  async function measure(isWatched) {
    const server = await rig.startPinnedServer(t);
    const rate = await ordersPerSecond(server, file, isWatched);
    await server.stop();
    return rate;
  }
  const [alone, watched] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const isWatched of round % 2 ? [false, true] : [true, false]) {
      (isWatched ? watched : alone).push(await measure(isWatched));
    }
  }
  const costs = alone.map((rate, round) => 100 * (1 - watched[round] / rate));
  rig.show("Orders with no console", rig.median(alone), "a second");
  rig.show("Orders with two consoles open", rig.median(watched), "a second");
  rig.show("Cost to the order path, median of the rounds", rig.median(costs), "%", 1);
  rig.show("  the lowest round", Math.min(...costs), "%", 1);
  rig.show("  the highest round", Math.max(...costs), "%", 1);
});
