// The form: items, quantities, address and payment method.

import { basketLines, room, stockOf } from "./basket.js";
import { all, byId, setText } from "./dom.js";
import { formatMoney, say } from "./language.js";
import { changed, currentView, draft, model, saveDraft } from "./model.js";
import { sale } from "./sale.js";
import { session } from "./session.js";

/** @typedef {import("./model.js").Order} Order */

const rows = all(".item");
const fields = all(".field [name]");

/** @param {HTMLInputElement} field */
const nameOf = (field) => /** @type {"address" | "payment_method"} */ (field.name);

/** The server ignores a claim that is longer. */
const ADDRESS_BYTES = 1000;

/** The address that the server takes from the token: a text, or an object of OpenID Connect. */
function claimedAddress() {
  const claim = session.claims.address ?? "";
  const lines = ["street_address", "locality", "region", "postal_code", "country"]
    .map((part) => claim[part])
    .filter(Boolean);
  const text = typeof claim === "string" ? claim : `${claim.formatted || lines.join("\n")}`;
  return new Blob([text]).size > ADDRESS_BYTES ? "" : text;
}

const claimed = { address: claimedAddress(), payment_method: session.claims.payment_method };

/**
 * Only what the buyer has changed, since the server takes the rest from the token. A new order
 * starts with the details of the last.
 * @param {Order} [order]
 * @returns {import("./model.js").Details}
 */
export function editedDetails(order) {
  const edits = fields.map(nameOf).flatMap((name) => {
    const value = draft.details[name] ?? ((!order && model.orders[0]?.[name]) || undefined);
    const isNew = value !== undefined && (!order || value !== order[name]);
    return isNew ? [[name, value]] : [];
  });
  return Object.fromEntries(edits);
}

/** @param {Order} order */
export const hasEdits = (order) => Object.keys(editedDetails(order)).length > 0;

/**
 * @param {import("./sale.js").Item} item
 * @param {number} quantity
 */
function choose(item, quantity) {
  // With a limit of one, a choice replaces the last.
  const others = basketLines().filter((line) => line.item !== item.id && sale.limit_per_buyer > 1);
  draft.basket = Object.fromEntries(others.map((line) => [line.item, line.quantity]));
  draft.basket[item.id] = Math.min(Math.floor(quantity), room(item, others));
  edited();
}

function edited() {
  model.note = "";
  saveDraft();
  changed();
}

export function listenToChoices() {
  sale.items.forEach((item, i) => {
    const [input] = all("input", rows[i]);
    if (!input) return;
    input.oninput = () => choose(item, input.type === "radio" ? 1 : +input.value);
    for (const step of all("button", rows[i])) {
      step.onclick = () => choose(item, +input.value + +step.value);
    }
  });
  for (const field of fields) {
    field.oninput = () => {
      draft.details[nameOf(field)] = field.value;
      // An edit that has been undone must not outrank a later change made elsewhere.
      const { order } = currentView();
      if (order?.[nameOf(field)] === field.value) delete draft.details[nameOf(field)];
      edited();
    };
  }
  byId("form").onsubmit = () => false;
}

/** @param {string} id */
function stockText(id) {
  const stock = stockOf(id);
  if (!stock || stock.left > 9) return "";
  return say(
    stock.left ? "left" : stock.status === "all_held" ? "allHeld" : "sold_out",
    stock.left,
  );
}

export function drawItems() {
  const lines = basketLines();
  sale.items.forEach((item, i) => {
    const [price, stock] = all("span", rows[i]);
    setText(price, formatMoney(item.price));
    setText(stock, stockText(item.id));

    const quantity = lines.find((line) => line.item === item.id)?.quantity ?? 0;
    const [input] = all("input", rows[i]);
    if (input?.type === "radio") input.checked = quantity > 0;
    // A field that has been emptied to type another number is left alone.
    else if (input && (input.value || input !== document.activeElement))
      input.value = `${quantity}`;
  });
  setText(byId("limit"), say("each", sale.limit_per_buyer));
}

/** @param {Order} [order] */
export function drawDetails(order) {
  const known = { ...(order ?? claimed), ...editedDetails(order) };
  for (const field of fields) {
    const name = nameOf(field);
    // A token may name a method that this sale does not offer.
    const options = all("option", field);
    const fits = !options.length || options.some(({ value }) => value === known[name]);
    const value = fits ? known[name] : "";
    if (field.value !== value) field.value = value;
  }
}
