// The signed proof of a hold, which a winner takes to the shop's checkout.

import { serverNow } from "./clock.js";
import { changed, learnOrder, model, orderThatIs } from "./model.js";
import { asBuyer, insist } from "./network.js";
import { sale, shopLink } from "./sale.js";
import { session } from "./session.js";

/** By order id. An older one is kept until a newer one arrives. @type {Record<string, string>} */
const receipts = {};
let askedFor = "";
let receiptArrival = Promise.resolve();

/** Asks for a receipt if the hold has changed since the last one. Settles when it is here. */
export function freshReceipt() {
  const order = orderThatIs("held");
  if (!order || !session.token || !sale.checkout_url) return;
  // During a pause the deadline keeps moving, unseen.
  const pause = model.state.phase === "paused" && Math.floor(serverNow() / 15e3);
  const wanted = `${[order.id, order.version, order.expires_at, pause]}`;
  if (wanted === askedFor) return receiptArrival;
  askedFor = wanted;
  // One after another, so that an old one cannot replace a newer one.
  return (receiptArrival = receiptArrival.then(async () => {
    if (wanted !== askedFor) return;
    const { body } = await insist(() => asBuyer(`/v1/orders/${order.id}/receipt`));
    if (body?.receipt) receipts[order.id] = body.receipt;
    if (body?.order) learnOrder(body.order);
    changed();
  }));
}

/** @param {import("./model.js").Order} order */
export const checkoutLink = ({ id }) =>
  shopLink(sale.checkout_url, { order: id, ...(id in receipts && { receipt: receipts[id] }) });
