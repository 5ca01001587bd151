import { expectReply } from "./client.js";
import { until } from "./until.js";

/** A sale that is already open, with one item. `stock` and `price` are that item's. */
export function definition({ stock = 10, price = "25.00", ...fields } = {}) {
  return {
    title: "Spring tour",
    opens_at: "2020-01-01T00:00:00Z",
    currency: "USD",
    items: [{ id: "ga", name: "General", stock, price }],
    ...fields,
  };
}

/** One sale, as the operator and the public see it through one server. */
export class Sale {
  /** Known once `opened` has returned. */
  orderUrl;

  constructor(server, id, fields) {
    Object.assign(this, { server, id, fields, path: `/v1/sales/${id}` });
  }

  get pageUrl() {
    return `${this.server.url}/s/${this.id}`;
  }

  /** Puts the definition with these changes, and gives the reply. Accepted changes are kept. */
  async put(changes = {}) {
    const fields = { ...this.fields, ...changes };
    const reply = await this.server.admin.putSale(this.id, definition(fields));
    if (reply.status < 300) this.fields = fields;
    return reply;
  }

  /** "pause", "resume" or "close", which must succeed. Gives the sale. */
  async steer(action) {
    return expectReply(await this.server.admin.post(`${this.path}/${action}`), 200);
  }

  delete() {
    return this.server.admin.request("DELETE", this.path);
  }

  show() {
    return this.server.admin.read(this.path);
  }

  state() {
    return this.server.visitor.read(`${this.path}/state`);
  }

  /** {stock, available, held, paid} of the whole sale, or of one item. */
  async counts(item) {
    const { items, ...whole } = (await this.show()).counts;
    return item ? items[item] : whole;
  }

  orders(query) {
    return this.server.admin.readAll(`${this.path}/orders`, "orders", { limit: 1000, ...query });
  }

  async opened() {
    this.orderUrl = await until(async () => (await this.state()).order_url, "the opening");
    return this;
  }

  /** It also waits out a node that is cut off from its store. */
  untilPhase(phase) {
    const ask = () => this.server.visitor.get(`${this.path}/state`);
    return until(async () => (await ask()).body.phase === phase, `the phase ${phase}`);
  }

  /** Waits for an order to reach a status, and gives it as it then stands. */
  untilStatus(order, status) {
    return until(async () => {
      const current = await this.server.admin.reload(order);
      return current.status === status && current;
    }, `the order to be ${status}`);
  }
}
