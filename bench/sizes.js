// The operator's requests and commands, on a small store and a large one.
//   node bench/sizes.js [ORDERS]
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { definition, orderText, temporaryFolder } from "../tests/support/index.js";
import * as rig from "./rig.js";

const LARGE = Number(process.argv[2] ?? 500_000);
const SMALL = 1000;
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");

/** One sale of `size` orders; files of `size` buyers, and of a tenth as many products. */
async function fill(t, size) {
  const server = await rig.startPinnedServer(t);
  const sale = await server.openSale({ stock: size });
  const file = rig.requestFile(t, size, (n) => orderText(sale, server.buyer(`buyer-${n}`)));
  rig.expectOnly(await rig.load(server.url, 200, file), 201);
  const folder = temporaryFolder(t);
  const save = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
  const product = (n) => `p-${n},Tea ${n},2020-01-01T00:00:00Z,USD,5,9.50`;
  const products = `id,title,opens_at,currency,stock,price\n${lines(size / 10, product)}`;
  return {
    server,
    sale,
    folder,
    order: (await server.admin.read(`${sale.path}/orders?buyer=buyer-${size - 1}`)).orders[0],
    buyers: save("buyers.csv", `buyer\n${lines(size, (n) => `other-${n}`)}`),
    banned: save("banned.csv", `buyer\n${lines(size / 10, (n) => `script-${n}`)}`),
    products: save("products.csv", products),
  };
}

/** Each is a name and either a command's words or a request's method, path and body. */
function steps({ server, sale, order, folder, buyers, banned, products }) {
  const store = ["--store", server.store];
  const get = (path) => [`GET ${path}`, "GET", path];
  return [
    ["sale import", ["sale", "import", products]],
    ["list put", ["list", "put", "fans", "--file", buyers]],
    ["ban load", ["ban", "load", banned]],
    ...["sales", "sales?phase=closed", "sales?prefix=z", "orders?buyer=buyer-7"]
      .concat("orders?payment_id=none", "orders?status=paid", "events", "events?type=order.paid")
      .concat("bans", "lists", "keys", "sinks", "erasures", "stats", "nodes", "actions")
      .map((name) => get(`/v1/${name}`)),
    ...["/metrics", "/readyz", "/"].map(get),
    ["GET a sale", "GET", sale.path],
    ["GET its paid orders", "GET", `${sale.path}/orders?status=paid`],
    ["GET an order's events", "GET", `/v1/orders/${order.id}/events`],
    ["PUT the sale", "PUT", sale.path, definition({ ...sale.fields, title: "Autumn tour" })],
    ["POST a preview", "POST", "/v1/previews", definition()],
    ["POST pause", "POST", `${sale.path}/pause`],
    ["POST resume", "POST", `${sale.path}/resume`],
    ["POST extend", "POST", `${sale.path}/extend`, { seconds: 900 }],
    ["POST extend, all sales", "POST", "/v1/holds/extend", { seconds: 1200 }],
    ["POST an erasure", "POST", "/v1/erasures", { buyer: "buyer-7" }],
    ["POST close", "POST", `${sale.path}/close`],
    ["sale list", ["sale", "list"]],
    ["ban list", ["ban", "list"]],
    ["key create", ["key", "create", "till", "--scope", "payments"]],
    ["token", ["token", "ann"]],
    ["audit", ["audit", ...store]],
    ["export", ["export", ...store, "--output", join(folder, "orders.csv")]],
    ["backup", ["backup", join(folder, "copy.db"), ...store]],
  ];
}

async function perform(server, what, path, body) {
  if (Array.isArray(what)) {
    const { code, stderr } = await server.run(what);
    assert.equal(code, 0, stderr);
  } else {
    const { status, text } = await server.admin.request(what, path, { body });
    assert.ok(status < 300, text);
  }
}

async function timeAll(t, size) {
  const filled = await fill(t, size);
  const times = new Map();
  for (const [name, ...step] of steps(filled)) {
    const [what, path, body] = step;
    times.set(name, 1000 * (await rig.seconds(() => perform(filled.server, what, path, body))));
  }
  return times;
}

await rig.session((t) => timeAll(t, SMALL)); // Warms up this script's own checks of replies.
const small = await rig.session((t) => timeAll(t, SMALL));
for (const [name, ms] of await rig.session((t) => timeAll(t, LARGE)))
  rig.show(name, ms, `ms; ${small.get(name).toFixed(1)} with ${SMALL} orders`, 1);
