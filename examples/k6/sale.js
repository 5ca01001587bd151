// Rehearses a sale with k6. docs/planning.md lists the settings.
//
//   k6 run -e URL=https://tickets.example -e ADMIN=http://10.0.0.5:8081 examples/k6/sale.js
/* global __ENV */
import { check, fail, sleep } from "k6";
import crypto from "k6/crypto";
import encoding from "k6/encoding";
import execution from "k6/execution";
import http from "k6/http";
import { Counter } from "k6/metrics";

const { URL: BUYERS, ADMIN, ISSUER, AUDIENCE, ONSALE_ADMIN_TOKEN, ONSALE_BUYER_SECRET } = __ENV;
const RATE = Number(__ENV.RATE ?? 200);
const SECONDS = Number(__ENV.SECONDS ?? 10);
const STOCK = Number(__ENV.STOCK ?? Math.ceil((RATE * SECONDS) / 2));
const PAY_PERCENT = Number(__ENV.PAY ?? 80);

const orders = new Counter("orders");
const payments = new Counter("payments");

export const options = {
  scenarios: {
    buyers: {
      executor: "constant-arrival-rate",
      rate: RATE,
      duration: `${SECONDS}s`,
      preAllocatedVUs: Math.ceil(RATE / 4),
      maxVUs: RATE,
    },
  },
  summaryTrendStats: ["med", "p(95)", "p(99)", "max"],
  thresholds: {
    checks: ["rate==1"],
    dropped_iterations: ["count==0"],
    http_req_failed: ["rate<0.001"],
    "http_req_duration{name:order}": ["p(95)<200", "p(99)<500"],
    orders: ["count>0", `count<=${STOCK}`],
  },
};

/** @param {object} part */
const encode = (part) => encoding.b64encode(JSON.stringify(part), "rawurl");

/** @param {string} buyer */
function sign(buyer) {
  const claims = {
    sub: buyer,
    exp: Math.floor(Date.now() / 1000) + 600,
    iss: ISSUER,
    aud: AUDIENCE,
  };
  const text = `${encode({ alg: "HS256", typ: "JWT" })}.${encode(claims)}`;
  return `${text}.${crypto.hmac("sha256", ONSALE_BUYER_SECRET, text, "base64rawurl")}`;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
function admin(method, path, body, name = "admin") {
  return http.request(method, `${ADMIN}${path}`, body ? JSON.stringify(body) : null, {
    headers: { Authorization: `Bearer ${ONSALE_ADMIN_TOKEN}`, "Content-Type": "application/json" },
    tags: { name },
  });
}

/**
 * Only their grace keeps the holds, so that putting the sale again without it ends them all.
 * @param {string} sale
 * @param {number} graceSeconds
 */
function putSale(sale, graceSeconds) {
  return admin("PUT", `/v1/sales/${sale}`, {
    title: "Rehearsal",
    rehearsal: true,
    opens_at: "2020-01-01T00:00:00Z",
    currency: "USD",
    hold_seconds: 1,
    grace_seconds: graceSeconds,
    items: [{ id: "ticket", stock: STOCK, price: "25.00" }],
  });
}

export function setup() {
  if (!BUYERS || !ADMIN || !ONSALE_ADMIN_TOKEN || !ONSALE_BUYER_SECRET)
    fail("set URL, ADMIN, ONSALE_ADMIN_TOKEN and ONSALE_BUYER_SECRET");
  const sale = `rehearsal-${encoding.b64encode(crypto.randomBytes(12), "rawurl")}`;
  const reply = putSale(sale, 3600);
  if (reply.status !== 201) fail(`cannot make the sale: ${reply.error || reply.body}`);
  return sale;
}

/** One buyer. @param {string} sale */
export default function buy(sale) {
  const number = execution.scenario.iterationInTest;
  const buyer = `${sale}-${number}`;
  const state = http.get(`${BUYERS}/v1/sales/${sale}/state`, { tags: { name: "state" } });
  if (!check(state, { "the state is read": () => state.status === 200 })) return;

  const order = http.post(`${BUYERS}${state.json("order_url")}`, JSON.stringify({ quantity: 1 }), {
    headers: {
      Authorization: `Bearer ${sign(buyer)}`,
      "Content-Type": "application/json",
      "Idempotency-Key": buyer,
    },
    responseCallback: http.expectedStatuses(201, 409),
    tags: { name: "order" },
  });
  const won = order.status === 201;
  check(order, {
    "won or sold out": () => won || (order.status === 409 && order.json("code") === "sold_out"),
  });
  orders.add(won ? 1 : 0);
  if (!won || number % 100 >= PAY_PERCENT) return;

  const payment = admin("POST", `/v1/orders/${order.json("id")}/pay`, { payment_id: buyer }, "pay");
  if (check(payment, { "the payment is taken": () => payment.status === 200 })) payments.add(1);
}

/** @param {string} sale */
export function teardown(sale) {
  const path = `/v1/sales/${sale}`;
  const { available, held, paid } = admin("GET", path).json("counts");
  check(sale, { "the stock adds up": () => available + held + paid === STOCK });

  putSale(sale, 0);
  while (admin("GET", path).json("counts.held") > 0) sleep(0.2);
  const deleted = admin("DELETE", path);
  check(deleted, { "the sale is deleted": () => deleted.status === 204 });
}
