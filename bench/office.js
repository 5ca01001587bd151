// The office thread's CPU time for each order, which bounds one sale on any number of cores.
//   node bench/office.js [ORDERS] [ROUNDS]
import { randomUUID } from "node:crypto";
import { buyerToken } from "../tests/support/index.js";
import * as rig from "./rig.js";

const [ORDERS = 300_000, ROUNDS = 5] = process.argv.slice(2).map(Number);
const CONNECTIONS = 400;

async function officeMicroseconds(terms, claims) {
  return rig.session(async (t) => {
    const server = await rig.startPinnedServer(t);
    const sale = await server.openSale({ stock: ORDERS, ...terms });
    const file = rig.orderFile(t, sale, ORDERS, () => buyerToken(randomUUID(), claims));
    const before = rig.threadSeconds(server, "office");
    rig.expectOnly(await rig.load(server.url, CONNECTIONS, file), 201);
    return (1e6 * (rig.threadSeconds(server, "office") - before)) / ORDERS;
  });
}

async function measure(what, terms, claims) {
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await officeMicroseconds(terms, claims));
  rig.show(what, rig.median(rounds), "µs", 2);
}

await measure("The office's CPU for an order", {}, {});
await measure(
  "The same, where the sale asks for a claim",
  { eligibility: { claims: [{ name: "email_verified" }] } },
  { email_verified: true },
);
