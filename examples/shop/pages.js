// What the shop's pages look like.

import { settings } from "./settings.js";
import { html } from "./web.js";

/**
 * @param {string} title
 * @param {import("./web.js").Markup} content
 * @returns {import("./web.js").Reply}
 */
function page(title, content, status = 200) {
  const { text } = html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <link rel="icon" href="data:," />
      <link rel="stylesheet" href="/shop.css" />
      <title>${title} · Example shop</title>
      <nav><a href="/">Example shop</a><a href="/orders">Your orders</a></nav>
      <main>
        <h1>${title}</h1>
        ${content}
      </main>
    </html>`;
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, body: text };
}

/**
 * @param {string} name
 * @param {unknown} value
 */
const row = (name, value, kind = "") =>
  html`<div class="row ${kind}"><span>${name}</span><span>${value}</span></div>`;

/** @param {{lines: import("./checkout.js").Line[], total: string, currency: string}} order */
const bill = ({ lines, total, currency }) => [
  ...lines.map(({ item, quantity, price }) => row(item, `${quantity} × ${price}`, "item")),
  row("Total", `${total} ${currency}`, "total"),
];

export const frontPage = () =>
  page(
    "Spring tour",
    html`<p>Two nights by the river. Tickets are few, and go to the quickest.</p>
      <a class="button" href="${settings.saleUrl}/s/${settings.sale}">Go to the sale</a>`,
  );

/** @param {string} returnTo */
export const loginPage = (returnTo) =>
  page(
    "Sign in",
    html`<p>This is an example, so any name will do.</p>
      <form method="post" action="/login">
        <input type="hidden" name="return_to" value="${returnTo}" />
        <label>Name <input name="name" maxlength="60" required autofocus /></label>
        <button>Sign in</button>
      </form>`,
  );

/**
 * @param {import("./checkout.js").Receipt} receipt
 * @param {string} signed
 * @param {string} returnTo
 */
export const checkoutPage = (receipt, signed, returnTo) =>
  page(
    "Checkout",
    html`<p>Held for ${receipt.sub}.</p>
      ${bill(receipt)}
      <form method="post" action="/checkout">
        <input type="hidden" name="receipt" value="${signed}" />
        <input type="hidden" name="return_to" value="${returnTo}" />
        <button>Continue to payment</button>
      </form>
      <a class="back" href="${returnTo}">Back to your order</a>`,
  );

/** @param {import("./provider.js").Session} session */
export const paymentPage = ({ id, amount, currency, test }) =>
  page(
    test ? "Mock payment, in test mode" : "Mock payment",
    html`<p>This stands in for a payment provider’s page. No money moves.</p>
      <form method="post" action="/provider">
        <input type="hidden" name="session" value="${id}" />
        <label>
          What happens
          <select name="mishap">
            <option value="">The payment goes through</option>
            <option value="twice">The card is charged twice</option>
            <option value="amount">The wrong amount is charged</option>
            <option value="late">It arrives even if the hold has ended</option>
          </select>
        </label>
        <button>Pay ${amount} ${currency}</button>
      </form>`,
  );

/**
 * @param {import("./records.js").Order} order
 * @param {import("./provider.js").Payment[]} payments
 */
const orderCard = (order, payments) =>
  html`<article>
    <h2>${order.sale} <span class="status ${order.status}">${order.status}</span></h2>
    <small>${order.id}</small>
    ${bill(order)} ${order.address && row("Deliver to", order.address)}
    ${payments
      .filter(({ reference, refunded }) => reference === order.id && refunded)
      .map(({ amount, currency }) => row("Returned to you", `${amount} ${currency}`))}
  </article>`;

/**
 * @param {string} user
 * @param {import("./records.js").Order[]} orders
 * @param {import("./provider.js").Payment[]} payments
 */
export const ordersPage = (user, orders, payments) =>
  page(
    "Your orders",
    html`<p>${orders.length ? "From the shop’s own records" : "None yet"}, for ${user}.</p>
      ${orders.map((order) => orderCard(order, payments))}`,
  );

/** @param {import("./web.js").Refusal} refusal */
export const refusalPage = ({ status, message }) =>
  page(
    "Sorry",
    html`<p>${message}</p>
      <a class="button" href="/login">Back to the sale</a>`,
    status,
  );
