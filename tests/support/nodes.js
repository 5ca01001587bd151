import { atOnce } from "./client.js";
import { Sale } from "./sale.js";
import { startServer } from "./server.js";
import { until } from "./until.js";

export function startNodes(t, count, store, options) {
  return atOnce(count, () => startServer(t, { store, ...options }));
}

/** The same sale as another node shows it, once that node has heard of it. */
export async function seenFrom(node, sale) {
  await until(async () => (await node.visitor.get(`${sale.path}/state`)).status === 200);
  return Object.assign(new Sale(node, sale.id, sale.fields), { orderUrl: sale.orderUrl });
}

/** Opens a sale on the first node, and waits until all of them know it. */
export async function openOnAll(nodes, fields) {
  const sale = await nodes[0].openSale(fields);
  await Promise.all(nodes.map(async (node) => (await seenFrom(node, sale)).opened()));
  return sale;
}

export function untilAllReady(nodes) {
  return Promise.all(nodes.map((node) => node.untilReady()));
}

export function untilAllHalted(nodes) {
  return until(
    () => nodes.every((node) => /sales are halted/.test(node.log)),
    "every node to halt",
  );
}
