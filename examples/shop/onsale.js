// Calls to onsale's admin port about one order.

import { setTimeout as sleep } from "node:timers/promises";
import { settings } from "./settings.js";

const TRIES = 4;

/**
 * Repeating any of these calls is harmless, so one with no clear answer is simply sent again. It
 * throws if there never is one: the change may then have been made, or not.
 * @param {string} order
 * @param {"extend" | "pay" | "refund"} action
 * @param {object} body
 * @returns {Promise<string>} The order's status, or the code of a 404 or 409.
 */
export async function changeOrder(order, action, body) {
  for (let tries = 1; ; tries++) {
    try {
      const reply = await fetch(`${settings.adminUrl}/v1/orders/${order}/${action}`, {
        method: "POST",
        headers: {
          authorization: `Bearer ${settings.paymentsKey}`,
          "content-type": "application/json",
        },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(5000),
      });
      const answer = await reply.json();
      if (reply.ok) return answer.status;
      if (reply.status === 404 || reply.status === 409) return answer.code;
      throw new Error(`${action} gave ${reply.status}: ${answer.detail}`);
    } catch (error) {
      if (tries === TRIES) throw error;
      await sleep(250 * 2 ** tries * (1 + Math.random()));
    }
  }
}
