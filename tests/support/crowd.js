import assert from "node:assert/strict";
import { atOnce, expectReply } from "./client.js";
import { until } from "./until.js";

const LANES = 24;
export const CUT_OFF = ["ECONNREFUSED", "ECONNRESET", "EPIPE"];

/** Buyers who order, while the shop pays for every second order, until the server goes away. */
export class Crowd {
  /** The latest word that the server gave on each order, by id. */
  acknowledged = new Map();
  #buyers = 0;

  constructor(sale) {
    this.sale = sale;
  }

  /** Calls `interrupt`, which must end the server, once `orders` more have been acknowledged. */
  async shopUntil(orders, interrupt) {
    const goal = this.acknowledged.size + orders;
    await Promise.all([
      atOnce(LANES, () => this.#shop()),
      until(() => this.acknowledged.size >= goal).then(interrupt),
    ]);
  }

  async #shop() {
    const { server } = this.sale;
    try {
      for (;;) {
        const number = ++this.#buyers;
        const order = this.note(await server.buyer(`buyer-${number}`).order(this.sale), 201);
        if (number % 2 === 0) this.note(await server.admin.pay(order), 200);
      }
    } catch (error) {
      if (!CUT_OFF.includes(error.code)) throw error;
    }
  }

  note(reply, status) {
    const order = expectReply(reply, status);
    this.acknowledged.set(order.id, order);
    return order;
  }

  /** Fails unless the server still has all that it acknowledged. Gives all the orders it has. */
  async checkNothingLost() {
    const orders = await this.sale.orders();
    const kept = new Map(orders.map((order) => [order.id, order]));
    for (const [id, order] of this.acknowledged) {
      assert.ok(kept.has(id), `order ${id} was acknowledged, and is gone`);
      // A payment can be on disk while its reply is lost.
      if (kept.get(id).version <= order.version) assert.deepEqual(kept.get(id), order);
    }
    return orders;
  }
}
