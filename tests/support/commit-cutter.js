import { once } from "node:events";
import net from "node:net";
import { cleanUp } from "./cleanup.js";

/** A TCP proxy to a store, which can break the connection that carries a commit. */
class CommitCutter {
  #trap = null;
  #sockets = new Set();
  #listener = net.createServer({ noDelay: true }, (node) => this.#connect(node));

  /** `store` is a --store value; `this.store` is the same journal through the proxy. */
  async start(store) {
    const url = new URL(store);
    this.storePort = Number(url.port);
    await once(this.#listener.listen(0, "127.0.0.1"), "listening");
    url.port = this.#listener.address().port;
    this.store = url.href;
  }

  stop() {
    this.#listener.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Passes on the next request that has `text` in it, and hangs up in place of its reply. */
  dropReply(text) {
    return this.#await(text, async (request, node, store) => {
      store.unpipe(node).write(request);
      await once(store.resume(), "data");
      node.destroy();
      store.destroy();
    });
  }

  /** Hangs up on the next such request and keeps it. Gives a function that delivers it late. */
  holdBack(text) {
    return this.#await(text, (request, node, store) => {
      store.unpipe(node);
      node.removeAllListeners("close").destroy();
      return async () => {
        store.write(request);
        await once(store.resume(), "data");
      };
    });
  }

  #await(text, act) {
    return new Promise((resolve) => {
      this.#trap = { text, spring: (...parts) => resolve(act(...parts)) };
    });
  }

  #connect(node) {
    const store = net.connect({ port: this.storePort, host: "127.0.0.1", noDelay: true });
    for (const [socket, other] of [
      [node, store],
      [store, node],
    ]) {
      this.#sockets.add(socket);
      socket.on("error", () => {}).on("close", () => other.destroy());
    }
    store.pipe(node);
    node.on("data", (request) => {
      const trap = this.#trap;
      if (trap === null || !request.includes(trap.text)) return void store.write(request);
      this.#trap = null;
      trap.spring(request, node, store);
    });
  }
}

export async function startCommitCutter(t, store) {
  const cutter = new CommitCutter();
  cleanUp(t, () => cutter.stop());
  await cutter.start(store);
  return cutter;
}
