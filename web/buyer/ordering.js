// What the buyer does: order, change the details, cancel.

import { basketLines, inStock, stockOf } from "./basket.js";
import { changed, draft, learnOrder, model, saleView, saveDraft } from "./model.js";
import { asBuyer, insist, randomId, sleep } from "./network.js";
import { session } from "./session.js";
import { refreshOrders, refreshState } from "./watch.js";

/** @typedef {import("./model.js").Order} Order */

/** After an answer, taps do nothing for this long. */
const COOL_DOWN_MS = 1000;

export const isCooling = () => performance.now() < model.coolsAtMs;

export function canBuy() {
  const lines = basketLines();
  const ready = saleView() === "open" && !draft.attempt && !isCooling();
  return ready && lines.length > 0 && lines.every(inStock);
}

/** @param {{code: string, item: string, may_return?: boolean}} problem */
function learnRefusal({ code, item, may_return }) {
  const stock = stockOf(item);
  if (code === "sold_out" && stock) {
    stock.left = 0;
    stock.status = may_return ? "all_held" : "sold_out";
    if (!model.state.items.some(({ left }) => left)) {
      const held = model.state.items.some(({ status }) => status === "all_held");
      model.state.phase = held ? "all_held" : "sold_out";
    }
  } else if (code === "limit_reached") {
    // Most likely the buyer has ordered in another tab.
    model.atLimit = true;
    model.shopping = false;
    refreshOrders();
  } else {
    if (code !== "not_open") model.note = "check";
    refreshState();
  }
}

function forgetAttempt() {
  delete draft.attempt;
  saveDraft();
}

/** Sends the stored attempt, always with the same key and basket, until it has an answer. */
export async function sendAttempt() {
  const { attempt } = draft;
  if (!attempt || !session.token) return;
  // After a reload, the state has yet to tell where orders go.
  while (!model.state.phase) await sleep(100);
  // Only a sale that has been made anew has no such address, and the attempt was not meant for it.
  if (!model.state.order_url) return forgetAttempt();

  const headers = { "Idempotency-Key": attempt.key };
  const { ok, body } = await insist(
    () => asBuyer(`${model.state.order_url}`, "POST", attempt.body, headers),
    (failures) => {
      model.orderFailures = failures;
      // The order may have been placed all the same, and reads can work while writes do not.
      if (failures % 3 === 0) refreshOrders();
    },
  );
  model.orderFailures = 0;
  // The attempt of a buyer who was signed out stays, and is sent when they are back.
  if (!body) return;

  forgetAttempt();
  model.coolsAtMs = performance.now() + COOL_DOWN_MS;
  if (ok) {
    learnOrder(body);
    refreshOrders();
  } else {
    learnRefusal(body);
  }
  changed();
}

/** @param {import("./model.js").Details} details */
export function buy(details) {
  if (!canBuy()) return;
  // Stored before it is sent, so that a reload cannot turn one tap into two orders.
  draft.attempt = { key: randomId(), body: { lines: basketLines(), ...details } };
  saveDraft();
  model.note = "";
  model.atLimit = false;
  sendAttempt();
}

/** Changes go one after another, so that a retry of an old one cannot undo a newer one. */
let lastChange = Promise.resolve();

/**
 * @param {string} path
 * @param {string} method
 * @param {object} [details]
 */
function changeOrder(path, method, details) {
  return (lastChange = lastChange.then(async () => {
    const { ok, body } = await insist(() => asBuyer(`/v1/orders/${path}`, method, details));
    const order = ok ? body : body?.order;
    if (order) learnOrder(order);
    if (details && body) model.note = ok ? "saved" : "askShop";
    // A cancelled order's stock is on sale again.
    if (!details) refreshState();
    changed();
  }));
}

/**
 * @param {Order} order
 * @param {import("./model.js").Details} details
 */
export const saveDetails = (order, details) => changeOrder(order.id, "PATCH", details);

/** @param {Order} order */
export const cancelOrder = (order) => changeOrder(`${order.id}/cancel`, "POST");
