// What a buyer's page does to get past a sale's screening.
import { createHash, randomUUID } from "node:crypto";
import { Client, expectReply } from "./client.js";

/** The first number whose hash starts with a count of zero bits that `fits`. */
export function findSolution(challenge, fits) {
  for (let solution = 0; ; solution++) {
    const hash = createHash("sha256").update(`${challenge}:${solution}`).digest();
    if (fits(Math.clz32(hash.readUInt32BE()))) return String(solution);
  }
}

export async function getChallenge(client, sale) {
  return expectReply(await client.post(`${sale.path}/challenge`), 200);
}

/** Gets a proof-of-work challenge, and gives {challenge, solution}. */
export async function solve(client, sale) {
  const { challenge, bits } = await getChallenge(client, sale);
  return { challenge, solution: findSolution(challenge, (zeros) => zeros >= bits) };
}

export async function earnPass(buyer, sale) {
  return expectReply(await buyer.post(`${sale.path}/pass`, await solve(buyer, sale)), 200).pass;
}

/** A client with the new guest's token, and its `name` and `pass`. */
export async function signUp(server, sale, proof) {
  const reply = await server.visitor.post(`${sale.path}/guests`, proof);
  const { token, buyer, pass } = expectReply(reply, 201);
  return Object.assign(new Client(server, "buyer", token), { name: buyer, pass });
}

/** Orders one unit: at the presales' URL, unless the sale is known to have opened. */
export function orderWith(client, sale, { pass, code, key = randomUUID() } = {}) {
  const headers = {
    "idempotency-key": key,
    "sale-pass": pass,
    "access-code": code && encodeURIComponent(code),
  };
  return client.post(sale.orderUrl ?? `${sale.path}/orders`, { quantity: 1 }, headers);
}
