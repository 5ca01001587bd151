// Orders a second with HS256 tokens, and with RS256 ones, cached and not.
//   node bench/tokens.js [ORDERS] [BUYERS] [ROUNDS]
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { atOnce, buyerToken, orderText, temporaryFolder } from "../tests/support/index.js";
import { jwksFlags, SigningKey } from "../tests/support/provider.js";
import * as rig from "./rig.js";

const [ORDERS = 100_000, BUYERS = 10_000, ROUNDS = 5] = process.argv.slice(2).map(Number);
const CONNECTIONS = 200;

async function ordersPerSecond(server, tokens, count) {
  const sale = await server.openSale({ stock: count, limit_per_buyer: Math.ceil(count / BUYERS) });
  return rig.session(async (t) => {
    const file = rig.requestFile(t, count, (n) => orderText(sale, { token: tokens[n % BUYERS] }));
    return rig.expectOnly(await rig.load(server.url, CONNECTIONS, file), 201).perSecond;
  });
}

await rig.session(async (t) => {
  const key = new SigningKey("RS256", "bench");
  const keys = join(temporaryFolder(t), "keys.json");
  writeFileSync(keys, JSON.stringify({ keys: [key.jwk] }));
  const buyers = Array.from({ length: BUYERS }, () => randomUUID());
  const hs256 = buyers.map((buyer) => buyerToken(buyer));
  const rs256 = await atOnce(BUYERS, (n) => key.sign(buyers[n]));

  // HS256 is measured at its cheapest: the fewest claims, and no issuer or audience to check.
  const plain = await rig.startPinnedServer(t, { flags: rig.NO_RATE_LIMIT });
  const keyed = await rig.startPinnedServer(t, {
    flags: [...jwksFlags(keys), ...rig.NO_RATE_LIMIT],
  });
  await ordersPerSecond(plain, hs256, BUYERS);
  const cold = await ordersPerSecond(keyed, rs256, BUYERS);

  const rounds = [];
  while (rounds.length < ROUNDS) {
    const shared = await ordersPerSecond(plain, hs256, ORDERS);
    rounds.push({ shared, cached: await ordersPerSecond(keyed, rs256, ORDERS) });
  }
  const middle = (figure) => rig.median(rounds.map(figure));
  rig.show(
    "Orders with HS256",
    middle(({ shared }) => shared),
    "a second",
  );
  rig.show(
    "Orders with RS256, cached",
    middle(({ cached }) => cached),
    "a second",
  );
  rig.show(
    "Cached RS256 as a share of HS256",
    middle(({ shared, cached }) => (100 * cached) / shared),
    "%",
  );
  rig.show("Orders with RS256, each token new", cold, "a second");
});
