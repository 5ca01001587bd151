// What TLS costs in memory, and what a flood of handshakes does to buyers who are connected.
//   node bench/tls.js [STREAMS] [SECONDS]
import assert from "node:assert/strict";
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { makeCertificate } from "../tests/support/certificate.js";
import {
  atOnce,
  cleanUp,
  clientHello,
  connectByTls,
  orderText,
  requestText,
  temporaryFolder,
} from "../tests/support/index.js";
import * as rig from "./rig.js";

const FLOODERS = 2000;
const BUYERS = 20;

/** Each connection sends a real hello, which costs the server a signature and the client nothing. */
async function flood(port, seconds) {
  const hello = await clientHello();
  const endsAt = Date.now() + seconds * 1000;
  let answered = 0;
  await atOnce(FLOODERS, async () => {
    while (Date.now() < endsAt) {
      const socket = net.connect(port, "127.0.0.1");
      socket.write(hello);
      await once(socket, "data");
      answered++;
      socket.resetAndDestroy();
    }
  });
  process.send(answered);
  process.disconnect();
}

async function measureStreams(t, server, count) {
  const sale = await server.openSale();
  const before = rig.residentBytes(server);
  for (let done = 0; done < count; done += 100) {
    await atOnce(100, async (n) => {
      const { socket } = await connectByTls(t, server, {
        ca: undefined,
        rejectUnauthorized: false,
      });
      const Authorization = `Bearer ${server.buyer(`b${done + n}`).token}`;
      socket.write(requestText("GET", `${sale.path}/stream`, { Authorization }));
      await once(socket, "data");
    });
  }
  assert.equal((await server.admin.read("/v1/stats")).streams, count);
  rig.show("Memory for an idle TLS stream", (rig.residentBytes(server) - before) / count, "bytes");
}

async function measureFlood(t, server, seconds) {
  const sale = await server.openSale({ stock: 1_000_000 });
  const connections = await atOnce(BUYERS, () => connectByTls(t, server));
  const flooder = fork(fileURLToPath(import.meta.url), [
    "flood",
    new URL(server.url).port,
    seconds,
  ]);
  cleanUp(t, () => flooder.kill());
  const flooded = once(flooder, "message");
  const endsAt = Date.now() + seconds * 1000;
  const waits = [];
  await atOnce(BUYERS, async (n) => {
    for (let i = 0; Date.now() < endsAt; i++) {
      const request = orderText(sale, server.buyer(`${n}-${i}`));
      const start = performance.now();
      assert.equal((await connections[n].ask(request)).status, 201);
      waits.push(performance.now() - start);
      await sleep(20);
    }
  });
  rig.show("Hellos answered in the flood", (await flooded)[0] / seconds, "a second");
  waits.sort((a, b) => a - b);
  rig.show("Connected buyers' p99 meanwhile", waits[Math.floor(waits.length * 0.99)], "ms", 1);
}

execFileSync("taskset", ["-acp", "1", String(process.pid)]);
if (process.argv[2] === "flood") {
  await flood(...process.argv.slice(3).map(Number));
} else {
  const [streams = 15_000, seconds = 10] = process.argv.slice(2).map(Number);
  for (const [measure, size] of [
    [measureFlood, seconds],
    [measureStreams, streams],
  ]) {
    await rig.session(async (t) => {
      const tls = makeCertificate(temporaryFolder(t));
      await measure(t, await rig.startPinnedServer(t, { tls }), size);
    });
  }
}
