// Follows the sale's state and the buyer's orders.

import { setClock } from "./clock.js";
import { changed, draft, learnOrder, model, untilOpeningMs } from "./model.js";
import { asBuyer, backOff, insist, jitter, randomId, repeat, request } from "./network.js";
import { salePath } from "./sale.js";
import { session } from "./session.js";

/** Pages ask at a random moment within this long after the opening, which spreads the spike. */
const OPENING_SPREAD_MS = 400;

function pollDelayMs() {
  const usualMs = jitter(model.state.poll_seconds * 1000);
  const untilMs = untilOpeningMs();
  if (model.state.phase !== "scheduled") return usualMs;
  // The opening is late by a commit, or by an outage: ask less often the later it is.
  if (untilMs <= 0) return Math.min(usualMs, jitter(200 - untilMs / 2));
  // A poll in the last second could only say "not yet", and its reply might delay the next.
  return usualMs < untilMs - 1000 ? usualMs : untilMs + 30 + Math.random() * OPENING_SPREAD_MS;
}

export const refreshState = repeat(async () => {
  const sentMs = performance.now();
  // The parameter defeats caches that ignore Cache-Control.
  const reply = await request(`${salePath}/state?v=${randomId()}`);
  if (!reply.body?.phase) {
    const delayMs = backOff(reply, ++model.stateFailures);
    // Backing off must not make the page miss the opening.
    const early = untilOpeningMs() > 0 && model.state.phase && !reply.retryMs;
    return early ? Math.min(delayMs, pollDelayMs()) : delayMs;
  }

  setClock(reply.body.now, sentMs);
  // The end of a pause moves the deadline of every hold.
  const resumed = model.state.phase === "paused" && reply.body.phase !== "paused";
  if (resumed && model.orders.length) refreshOrders();
  model.state = reply.body;
  model.stateFailures = 0;
  // Someone who arrives late starts on an item that is still there. After that, only they choose.
  const first = model.state.items.find((stock) => stock.left);
  if (first) draft.basket ??= { [first.id]: 1 };
  changed();
  return pollDelayMs();
});

export const refreshOrders = repeat(async () => {
  if (session.token) {
    const { body } = await insist(() => asBuyer(`${salePath}/me`));
    body?.orders?.forEach(learnOrder);
    changed();
  }
  // Only those with an order keep asking, and they are few. The crowd asks once.
  if (model.orders.some((order) => order.status === "held")) return jitter(2000);
  return jitter(model.orders.length ? 15e3 : 864e5);
});
