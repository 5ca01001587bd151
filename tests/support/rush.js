import assert from "node:assert/strict";
import { atOnce, expectReply } from "./client.js";
import { CUT_OFF, Crowd } from "./crowd.js";
import { readFeed } from "./events.js";
import { openOnAll, untilAllReady } from "./nodes.js";
import { until } from "./until.js";

const STOCK = 400;
const LANES = 24;
const FAULT_AFTER_ORDERS = 80;

/** Options for a rush's nodes: its buyers retry far faster than the page would. */
export const RETRIES_FREELY = { flags: ["--rate-limit", "0"] };

/** Buyers on several nodes, who ask the next node with the same key until one gives an answer. */
export class Rush extends Crowd {
  /** The buyers who were told that it is sold out. */
  losers = new Set();
  #buyers = 0;
  #givesUp = false;

  /** The limit is above one, so that it cannot hide an order that was made twice. */
  static async open(nodes) {
    const sale = await openOnAll(nodes, { stock: STOCK, limit_per_buyer: 5 });
    return Object.assign(new Rush(sale), { nodes });
  }

  /** Shops until all is sold, or `giveUp`. `fault` is called in the thick of it. */
  async run(fault) {
    const thick = new Promise((resolve) => (this.onThick = resolve));
    await Promise.all([atOnce(LANES, (lane) => this.#shop(lane)), thick.then(fault)]).catch(
      (error) => {
        this.giveUp();
        throw new Error([error.message, ...this.nodes.map((node) => node.log)].join("\n"), {
          cause: error,
        });
      },
    );
  }

  giveUp() {
    this.#givesUp = true;
  }

  async #shop(lane) {
    for (;;) {
      const name = `buyer-${++this.#buyers}`;
      const order = (node) => node.buyer(name).order(this.sale, { quantity: 1 }, name);
      const reply = await this.#insist(lane, order);
      if (reply === null) return;
      if (reply.body.code === "sold_out") return void this.losers.add(name);
      this.note(reply, reply.status === 200 ? 200 : 201);
      if (this.acknowledged.size >= FAULT_AFTER_ORDERS) this.onThick();

      const paid = lane % 2 ? await this.#insist(lane, (node) => node.admin.pay(reply.body)) : null;
      if (paid !== null) this.note(paid, 200);
    }
  }

  async #insist(lane, ask) {
    let reply = null;
    await until(async () => {
      if (this.#givesUp) return true;
      const answer = await ask(this.nodes[lane++ % this.nodes.length]).catch((error) => {
        if (!CUT_OFF.includes(error.code)) throw error;
      });
      if (answer && answer.status !== 503) reply = answer;
      return reply;
    }, "a node to answer");
    return reply;
  }

  /** After a resume: fails unless each acknowledged order is in the journal, or listed as lost. */
  async checkKeptOrRecalled() {
    await untilAllReady(this.nodes);
    const known = new Set();
    for (const node of this.nodes) {
      for (const { events } of [await node.admin.read("/v1/lost"), await readFeed(node)]) {
        for (const event of events) known.add(event.data.id);
      }
    }
    for (const id of this.acknowledged.keys()) assert.ok(known.has(id), `nobody recalls ${id}`);
  }

  /** Fails unless exactly the stock was sold, once each, to the buyers who were told so. */
  async checkSoldOut() {
    await untilAllReady(this.nodes);
    const orders = await this.checkNothingLost();
    const winners = new Set(orders.map((order) => order.buyer));
    assert.deepEqual([orders.length, winners.size, this.acknowledged.size], [STOCK, STOCK, STOCK]);
    for (const loser of this.losers) assert.ok(!winners.has(loser), `${loser} won, and heard no`);
    for (const node of this.nodes) {
      expectReply(await node.buyer("latecomer").order(this.sale), 409, "sold_out");
    }
    await this.nodes[0].audit();
  }
}

/** Sells out a new sale on these nodes, with a fault in the middle, and checks the outcome. */
export async function sellOutThrough(nodes, fault) {
  const rush = await Rush.open(nodes);
  await rush.run(() => fault(rush.sale));
  await rush.checkSoldOut();
}
