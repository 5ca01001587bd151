import assert from "node:assert/strict";
import http from "node:http";
import https from "node:https";
import { cleanUp } from "./cleanup.js";
import { Admin, atOnce, Buyer, Client, expectReply } from "./client.js";
import { Command, run } from "./command.js";
import { freePort } from "./daemon.js";
import { Sale } from "./sale.js";
import { defaultStore } from "./stores.js";
import { until } from "./until.js";

/** Flags for a `serve` that nobody will call, such as one that must refuse to start. */
export const ANY_PORTS = ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"];

/** A real `onsale serve`. Its clients and sales stay usable across restarts. */
class Server {
  admin = new Admin(this);
  /** Someone on the buyers' port with no token. */
  visitor = new Client(this, "buyer");
  #running = false;
  #sales = 0;

  constructor(store, ports, options) {
    const [url, adminUrl] = ["--tls-cert", "--admin-tls"].map((flag, n) => {
      const isSecure = options.tls || options.flags?.includes(flag);
      return `${isSecure ? "https" : "http"}://127.0.0.1:${ports[n]}`;
    });
    Object.assign(this, { store, url, adminUrl, options });
  }

  /** What the latest process has logged. */
  get log() {
    return this.command.stderr;
  }

  /** Starts on the same store and ports as before, with any changes to the options.
   * With `tls`, from makeCertificate, both ports speak HTTPS. */
  async start(changes = {}) {
    const { flags = [], halted, tls, ...options } = Object.assign(this.options, changes);
    const [listen, adminListen] = [this.url, this.adminUrl].map((url) => new URL(url).host);
    const where = ["--store", this.store, "--listen", listen, "--admin-listen", adminListen];
    if (tls) where.push("--tls-cert", tls.certFile, "--tls-key", tls.keyFile, "--admin-tls");
    this.command = new Command(["serve", ...where, ...flags], options);
    this.agent = new (tls ? https : http).Agent({ keepAlive: true, ca: tls?.cert });
    this.#running = true;

    await until(() => {
      assert.equal(this.command.ending, null, `the server did not start:\n${this.log}`);
      return this.log.includes(`listening on ${this.url}, admin on ${this.adminUrl}`);
    }, "the server to listen");
    if (!halted) await this.untilReady();
  }

  untilReady() {
    return until(async () => (await this.admin.get("/readyz")).status === 200, "/readyz");
  }

  /** Asks the server to stop, which it must do with exit code 0. */
  async stop(signal = "SIGTERM") {
    if (!this.#running) return;
    const { code } = await this.#end(signal);
    assert.equal(code, 0, `the server exited with ${code}:\n${this.log}`);
  }

  /** kill -9. */
  async kill() {
    await this.#end("SIGKILL");
  }

  freeze() {
    this.command.child.kill("SIGSTOP");
  }

  thaw() {
    this.command.child.kill("SIGCONT");
  }

  async #end(signal) {
    this.#running = false;
    this.thaw();
    try {
      return await this.command.finish(signal);
    } finally {
      this.agent.destroy();
    }
  }

  async restart(changes) {
    await this.stop();
    await this.start(changes);
  }

  buyer(name, claims) {
    return new Buyer(this, name, claims);
  }

  /** Puts a new sale. `fields` are those of `definition`, and optionally its `id`. */
  async createSale({ id = `sale-${++this.#sales}`, ...fields } = {}) {
    const sale = new Sale(this, id, fields);
    expectReply(await sale.put(), 201);
    return sale;
  }

  /** Puts a new sale, and waits for it to open. */
  async openSale(fields) {
    return (await this.createSale(fields)).opened();
  }

  /** Runs a command of the CLI against this server. */
  run(args, { env, ...options } = {}) {
    return run(args, { ...options, env: { ONSALE_ADMIN_URL: this.adminUrl, ...env } });
  }

  /** Fails unless `onsale audit` passes this server's store. */
  async audit() {
    const { code, stdout, stderr } = await run(["audit", "--store", this.store]);
    assert.equal(code, 0, `the audit failed:\n${stdout}${stderr}`);
  }
}

/**
 * Starts a server that is ready to sell, and stops it with the test, which fails if the server has
 * crashed. Options: `flags`, those of Command, `halted` if it will not be ready, and `store`, which
 * is a new journal by default; give another server's to start a second node.
 */
export async function startServer(t, { store, ...options } = {}) {
  const ports = await atOnce(2, freePort);
  const server = new Server(store ?? (await defaultStore(t)), ports, options);
  cleanUp(t, () => server.stop());
  await server.start();
  return server;
}
