// One order, and all that has happened to it.

import { at, may, read, send } from "./api.js";
import { banBuyer } from "./bans.js";
import { action } from "./dialog.js";
import { card, facts, heading, link, make, noted, refill, row } from "./dom.js";
import { badge, time, words } from "./format.js";
import { table } from "./table.js";

/** @param {any} order */
function actionsOf({ id, status, total, currency }) {
  if (status === "held") {
    return action("Cancel order", {
      title: "Cancel this order?",
      text: "The buyer loses the hold, and its stock goes back on sale.",
      isFinal: true,
      run: () => send("POST", at`orders/${id}/cancel`),
      done: "The order is cancelled.",
    });
  }
  if (status !== "paid" && status !== "refund_due") return null;
  return action("Record refund", {
    title: `Record a refund of ${total} ${currency}?`,
    text: "This moves no money. Return the payment through your payment provider.",
    fields: [{ name: "restock", label: "Put the stock back on sale", kind: "switch" }],
    values: { restock: true },
    isFinal: true,
    run: (body) => send("POST", at`orders/${id}/refund`, body),
    done: "The refund is recorded.",
  });
}

/** @param {any} order */
const factsOf = (order) =>
  facts({
    Status: badge(order.status),
    Sale: may("support") ? link(at`/sales/${order.sale}`, order.sale) : order.sale,
    Rehearsal: order.rehearsal && "A practice order: take no money and ship nothing",
    Buyer: order.buyer,
    Items: order.lines
      .map((/** @type {any} */ line) => `${line.quantity} × ${line.item} at ${line.price}`)
      .join("\n"),
    Total: `${order.total} ${order.currency}`,
    Placed: time(order.created_at),
    "Held until": time(order.expires_at),
    Presale: order.presale,
    Payment: order.payment_id,
    "Payment method": order.payment_method,
    Address: order.address,
  });

/** @type {import("./table.js").Columns} */
const HISTORY_COLUMNS = {
  Event: ({ type, refused_payment: refused }) =>
    noted(words(type), refused && `${refused.payment_id}: ${words(refused.reason)}`),
  Time: (event) => time(event.timestamp),
  Status: (event) => badge(event.data.status),
};

/** @param {import("./view.js").View} view @param {string} id */
export function showOrder(view, id) {
  const [details, controls] = [make("div"), row()];
  const history = table(HISTORY_COLUMNS, "");
  view.add(
    heading("Order", make("code", {}, id), controls),
    make(
      "div",
      "pair",
      card("Details", details),
      may("support") && card("History", history.element),
    ),
  );
  let version = 0;
  view.poll(async () => {
    const order = await read(at`orders/${id}`);
    refill(details, factsOf(order));
    refill(controls, may("operator") && banBuyer(order.buyer), may("payments") && actionsOf(order));
    // A history is read from the journal, so it is asked for only when the order has changed.
    if (order.version === version || !may("support")) return;
    history.show((await read(at`orders/${id}/events`)).events);
    version = order.version;
  }, 2000);
}
