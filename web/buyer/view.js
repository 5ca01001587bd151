// Draws the page from the model.

import { allowance, basketTotal, itemOf } from "./basket.js";
import { drawDetails, drawItems, hasEdits } from "./choices.js";
import { serverNow } from "./clock.js";
import { all, byId, setPairs, setText, show } from "./dom.js";
import { formatMoney, formatSecond, formatTime, language, say } from "./language.js";
import { canShop, currentView, draft, model, otherAction, saleView, takesOrders } from "./model.js";
import { canBuy, isCooling } from "./ordering.js";
import { askParts, parts } from "./parts.js";
import { checkoutLink } from "./receipt.js";
import { sale, shopLink } from "./sale.js";
import "./sale_words.js";
import { session } from "./session.js";

/** @typedef {import("./model.js").Order} Order */

export function drawWords() {
  document.documentElement.lang = all("#language")[0].value = language;
  byId("language").setAttribute("aria-label", say("language"));
  for (const element of all("[data-word]")) setText(element, say(`${element.dataset.word}`));
}

/** @param {number} ms Infinite if there is nothing to count down to. */
function drawTimer(ms) {
  const seconds = Math.max(Math.ceil(ms / 1000), 0);
  const counts = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60];
  const pairs = say("units")
    .split(" ")
    .map((unit, i) => [`${Math.floor(counts[i])}`.padStart(2, "0"), unit]);
  const first = seconds < 3600 ? 2 : seconds < 86400 ? 1 : 0;
  setPairs("timer", isFinite(ms) ? pairs.slice(first) : [], ["b", "small"]);
}

/**
 * @param {string} view
 * @param {Order} [order]
 */
function drawStatus(view, order) {
  // A pause stops the holds' clocks, and their deadlines mean nothing until it ends.
  const stopped = view === "won" && model.state.phase === "paused";
  const opensMs = Date.parse(model.state.opens_at);
  const dueMs = view === "countdown" ? opensMs : askParts((part) => part.dueMs?.(view));
  byId("status").className = `card ${view}`;
  setText(byId("heading"), say(view));
  setText(byId("message"), say(stopped ? "stopped" : `${view}Text`, dueMs && formatTime(dueMs)));

  if (view === "won" && order && !stopped) drawTimer(Date.parse(order.expires_at) - serverNow());
  else drawTimer((dueMs || Infinity) - serverNow());
}

/**
 * @param {string} view
 * @param {Order} [order]
 */
function drawForm(view, order) {
  const receipt = order?.lines.map(({ item, quantity }) => [
    itemOf(item)?.name ?? item,
    `× ${quantity}`,
  ]);
  setPairs("receipt", receipt?.concat([[say("order"), `${order?.id}`]]) ?? [], ["dt", "dd"], "row");
  drawItems();
  drawDetails(order);

  show("items", !order);
  show("save", order && hasEdits(order));
  show("cancel", view === "won");
  for (const field of all(".field")) field.hidden = view === "refund_due" || view === "ended";
  // What has been sent can no longer be changed.
  for (const control of all("#items, .field [name]")) control.disabled = !order && !!draft.attempt;
}

/**
 * @param {string} id
 * @param {string | false | undefined} url
 */
function drawLink(id, url) {
  show(id, url);
  if (url) byId(id).setAttribute("href", url);
}

/** @param {string} view */
function buyWord(view) {
  if (view === "processing") return view;
  if (!takesOrders()) return otherAction()?.word ?? saleView();
  if (!canBuy() && !isCooling()) return "check";
  return view === saleView() ? "buy" : "again";
}

/**
 * @param {string} view
 * @param {Order} [order]
 */
function drawBar(view, order) {
  const login = !session.token && shopLink(sale.login_url);
  const checkout = view === "won" && order && checkoutLink(order);
  const action = order || view === "processing" ? undefined : otherAction();
  const onward = view === "signIn" ? login : checkout || action?.url;
  drawLink("onward", onward);
  drawLink("prepare", view !== "signIn" && view !== "loading" && login);
  setText(byId("onward"), say(checkout ? "checkout" : action?.url ? action.word : "signIn"));

  const more = view !== "won" && canShop() && allowance() > 0;
  show("buy", order ? more : !onward);
  setText(byId("buy"), say(order ? "more" : buyWord(view)));
  byId("buy").setAttribute("aria-disabled", `${order || action?.run ? isCooling() : !canBuy()}`);
  byId("onward").setAttribute("aria-disabled", `${isCooling()}`);

  setText(byId("total"), formatMoney(order?.total ?? basketTotal()));
  const isTooSoon = !order && takesOrders() && serverNow() < model.retryMs;
  setText(byId("note"), isTooSoon ? say("tooSoon", formatSecond(model.retryMs)) : say(model.note));
}

let shownView = "loading";

export function draw() {
  const { view, order } = currentView();
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  if (view !== shownView) model.note = view === saleView() && canShop() ? model.note : "";
  drawStatus(view, order);
  drawForm(view, order);
  drawBar(view, order);
  for (const part of parts) part.draw?.(view);

  // News of the buyer's own order takes the focus, as does a view that has hidden the control that
  // had it. News of the sale is only announced, so that a finger or key stays ready on the button.
  const personal = order || shownView === "processing";
  if (view !== shownView && (personal || focused.hidden)) byId("heading").focus();
  shownView = view;
}
