// What the default gate costs, and whether honest buyers get through a crowd of scripts.
//   node bench/gate.js [ORDERS] [ROUNDS]
import { randomUUID } from "node:crypto";
import { buyerToken, orderText } from "../tests/support/index.js";
import * as rig from "./rig.js";

const [ORDERS = 50_000, ROUNDS = 7] = process.argv.slice(2).map(Number);
const CONNECTIONS = 200;
const SCRIPTS = 100;

async function measureCost(t) {
  const servers = [
    await rig.startPinnedServer(t),
    await rig.startPinnedServer(t, { flags: rig.NO_RATE_LIMIT }),
  ];
  const tokens = Array.from({ length: ORDERS }, () => buyerToken(randomUUID()));
  const shares = [];
  let file;
  for (let round = 0; round < ROUNDS; round++) {
    const rates = [];
    for (const which of round % 2 ? [0, 1] : [1, 0]) {
      // With no secret in the URL, both servers can be sent the same file.
      const fields = { id: `round-${round}`, stock: ORDERS, secret_url: false };
      const sale = await servers[which].openSale(fields);
      if (rates.length === 0)
        file = rig.requestFile(t, ORDERS, (n) => orderText(sale, { token: tokens[n] }));
      const report = await rig.load(servers[which].url, CONNECTIONS, file);
      rates[which] = rig.expectOnly(report, 201).perSecond;
    }
    shares.push(rates[0] / rates[1]);
  }
  rig.show("Cost of the default gate to orders", 100 * (1 - rig.median(shares)), "%", 1);
}

async function measureScripts(t) {
  const server = await rig.startPinnedServer(t);
  const honest = Math.floor(ORDERS / 2);
  const sale = await server.openSale({ stock: honest + SCRIPTS });
  const scripts = Array.from({ length: SCRIPTS }, (_, n) => buyerToken(`script-${n}`));
  const file = rig.requestFile(t, honest * 10, (n) =>
    orderText(sale, {
      token: n % 10 ? scripts[Math.floor(n / 10) % SCRIPTS] : buyerToken(randomUUID()),
    }),
  );
  const report = rig.expectOnly(await rig.load(server.url, CONNECTIONS, file), 201, 409, 429);
  // Each script can win once, so every other order is an honest buyer's.
  const refused = honest + SCRIPTS - report.statuses[201];
  rig.show("Requests with 90% from 100 scripts", report.perSecond, "a second");
  rig.show("Scripts' requests that got 429", report.statuses[429] ?? 0, "");
  rig.show("Honest buyers refused", refused, `of ${honest}`);
  if (refused !== 0) process.exitCode = 1;
}

await rig.session(measureCost);
await rig.session(measureScripts);
