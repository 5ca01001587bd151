import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  ANY_PORTS,
  atOnce,
  cleanUp,
  Command,
  run,
  startServer,
  temporaryFolder,
  until,
} from "../support/index.js";

/** Node.js has no Unix datagram sockets. */
const SUPERVISOR = `
import socket, sys
ear = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
ear.bind(sys.argv[1].replace("@", "\\0"))
print("bound", flush=True)
while True:
    print(ear.recv(100).decode(), flush=True)
`;

/** Gives a function that waits until exactly these have been heard. */
async function startSupervisor(t, address) {
  const child = spawn("python3", ["-c", SUPERVISOR, address]);
  cleanUp(t, () => child.kill());
  let heard = "";
  child.stdout.on("data", (text) => (heard += text));
  const untilHeard = (...states) => until(() => heard === ["bound", ...states, ""].join("\n"));
  await untilHeard();
  return untilHeard;
}

describe("the log", { concurrency: 4 }, () => {
  it("has no line for a buyer", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();
    await atOnce(30, (n) => server.buyer(`fan-${n}`).order(sale));
    await atOnce(30, () => server.visitor.post(sale.orderUrl));
    await server.stop();
    assert.match(server.log, /listening on .*\n.* stopping .*\n$/);
  });

  it("can be one JSON object a line, whatever a message quotes", async (t) => {
    const store = join(temporaryFolder(t), 'no "such"\n\\folder', "onsale.db");
    const { code, stderr } = await run(["serve", "--log-format", "json", "--store", store]);
    const { time, message, ...rest } = JSON.parse(stderr);
    assert.equal(code, 1);
    assert.deepEqual(rest, { level: "error", thread: "main" });
    assert.ok(Date.parse(time) > 0 && message.includes('no "such"?\\folder'), stderr);
  });

  it("refuses a format, a level or a name that it does not know", async () => {
    for (const flag of ["--log-format", "--log-level", "--node-name"]) {
      const { code, stderr } = await run(["serve", flag, "a b"]);
      assert.equal(code, 2);
      assert.match(stderr, new RegExp(`${flag} takes`));
    }
  });

  for (const [kind, prefix] of Object.entries({ file: "", abstract: "@" })) {
    it(`can be quiet, while systemd's ${kind} socket hears of start and stop`, async (t) => {
      const folder = temporaryFolder(t);
      const env = { NOTIFY_SOCKET: prefix + join(folder, "notify") };
      const untilHeard = await startSupervisor(t, env.NOTIFY_SOCKET);
      const args = ["serve", ...ANY_PORTS, "--log-level", "warning"];
      const server = new Command(args, { env, cwd: folder });
      cleanUp(t, () => server.child.kill("SIGKILL"));
      await untilHeard("READY=1");
      assert.deepEqual(await server.finish("SIGTERM"), { code: 0, stdout: "", stderr: "" });
      await untilHeard("READY=1", "STOPPING=1");
    });
  }
});
