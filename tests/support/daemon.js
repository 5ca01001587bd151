import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { until } from "./until.js";

/** A loopback port that was free a moment ago. */
export async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await new Promise((resolve) => listener.close(resolve));
  return port;
}

/** Another program's server, which can be stopped and started again. */
export class Daemon {
  log = "";
  #child;
  #ended;

  /** Resolves once its log matches `ready`. */
  async launch(program, args, ready, options) {
    this.log = "";
    const child = (this.#child = spawn(program, args, options));
    this.#ended = once(child, "exit");
    for (const output of [child.stdout, child.stderr]) {
      output.on("data", (text) => (this.log += text));
    }
    await until(() => {
      assert.equal(child.exitCode, null, `${program} did not start:\n${this.log}`);
      return ready.test(this.log);
    }, `${program} to start`);
  }

  /** Stops its main process in its tracks, so that connections open and are never answered. */
  freeze() {
    this.#child.kill("SIGSTOP");
  }

  thaw() {
    this.#child.kill("SIGCONT");
  }

  async stop(signal = "SIGINT") {
    this.#child?.kill(signal);
    this.#child?.kill("SIGCONT");
    // Redis refuses to stop while it writes its first append-only file.
    const timer = setTimeout(() => this.#child?.kill("SIGKILL"), 5000);
    await this.#ended;
    clearTimeout(timer);
  }
}
