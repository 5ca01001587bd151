// Asks for the sale's challenge, has it solved, and hands in the solution.

import { asBuyer } from "./network.js";
import { salePath } from "./sale.js";

/**
 * By the type of challenge. One that fails gives no solution.
 * @type {Record<string, (challenge: any) => Promise<string | undefined>>}
 */
export const solvers = {};

/** @param {string} route Where the solution goes. */
export async function tryChallenge(route) {
  const asked = await asBuyer(`${salePath}/challenge`, "POST");
  const solution = asked.ok && (await solvers[asked.body.type]?.(asked.body));
  if (!solution) return { ...asked, ok: false };
  return asBuyer(`${salePath}/${route}`, "POST", { challenge: asked.body.challenge, solution });
}
