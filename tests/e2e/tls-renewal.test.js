import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import { makeCertificate } from "../support/certificate.js";
import { Daemon, freePort } from "../support/daemon.js";
import {
  atOnce,
  cleanUp,
  connectByTls,
  startServer,
  temporaryFolder,
  until,
} from "../support/index.js";

const CHALLENGES = ".well-known/acme-challenge";

const redirectFlags = (port, webroot) => [
  "--http-listen",
  `127.0.0.1:${port}`,
  "--acme-webroot",
  webroot,
];

test("the plain port redirects, and serves challenges and no other file", async (t) => {
  const [port, webroot] = [await freePort(), temporaryFolder(t)];
  mkdirSync(join(webroot, CHALLENGES), { recursive: true });
  writeFileSync(join(webroot, CHALLENGES, "a-B_9"), "proof");
  const tls = makeCertificate(webroot);
  const server = await startServer(t, { tls, flags: redirectFlags(port, webroot) });
  const secure = new URL(server.url).port;
  const ask = (line, host = "sale.example") => {
    const socket = net.connect(port, "127.0.0.1");
    socket.write(`${line} HTTP/1.1\r\nHost: ${host}\r\n\r\n`);
    return text(socket);
  };

  for (const [host, shown] of [
    ["sale.example:80", "sale.example"],
    ["[::1]:80", "[::1]"],
  ]) {
    const reply = await ask("GET /s/gig?from=ad%20x", host);
    assert.match(reply, /^HTTP\/1.1 301 Moved Permanently\r/);
    assert.ok(
      reply.includes(`\r\nLocation: https://${shown}:${secure}/s/gig?from=ad%20x\r\n`),
      reply,
    );
  }
  assert.match(await ask("GET /", "good.example@bad.example"), /^HTTP\/1.1 400/);
  assert.match(await ask("POST /v1/sales/gig/orders"), /^HTTP\/1.1 400[^]*https_required/);

  assert.match(await ask(`GET /${CHALLENGES}/a-B_9`), /^HTTP\/1.1 200[^]*\r\nproof$/);
  for (const name of ["absent", "..", "..%2F..%2Fprivkey.pem", "../../privkey.pem"]) {
    assert.match(await ask(`GET /${CHALLENGES}/${name}`), /^HTTP\/1.1 (404|301)/);
  }
});

/** Let's Encrypt's server for tests, which looks for challenges on `httpPort` of localhost. */
async function startPebble(t, httpPort) {
  const folder = temporaryFolder(t);
  const { certFile, keyFile } = makeCertificate(folder);
  const [port, tlsPort] = await atOnce(2, freePort);
  const listenAddress = `127.0.0.1:${port}`;
  const pebble = { listenAddress, certificate: certFile, privateKey: keyFile, httpPort, tlsPort };
  writeFileSync(join(folder, "pebble.json"), JSON.stringify({ pebble }));
  const daemon = new Daemon();
  cleanUp(t, () => daemon.stop());
  const settings = ["PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0", "PEBBLE_AUTHZREUSE=0"];
  await daemon.launch(
    "env",
    [...settings, "pebble", "-config", join(folder, "pebble.json")],
    /ACME directory/,
  );
  return { url: `https://${listenAddress}/dir`, certFile };
}

test("lego renews a certificate through the running server, which takes it up", async (t) => {
  const [port, folder, webroot] = [await freePort(), temporaryFolder(t), temporaryFolder(t)];
  const pebble = await startPebble(t, port);
  const account = ["--server", pebble.url, "--path", folder, "--email", "ops@sale.example"];
  const lego = (...args) =>
    promisify(execFile)(
      "lego",
      [...account, "--accept-tos", "-d", "localhost", "--http", ...args],
      {
        env: { PATH: process.env.PATH, LEGO_CA_CERTIFICATES: pebble.certFile },
      },
    );
  await lego("--http.port", `127.0.0.1:${port}`, "run");

  const [certFile, keyFile] = ["crt", "key"].map((end) =>
    join(folder, `certificates/localhost.${end}`),
  );
  const issued = () => new X509Certificate(readFileSync(certFile)).serialNumber;
  const flags = ["--tls-cert", certFile, "--tls-key", keyFile, ...redirectFlags(port, webroot)];
  const server = await startServer(t, { flags });
  const served = async () => {
    const { socket } = await connectByTls(t, server, { rejectUnauthorized: false });
    return socket.getPeerCertificate().serialNumber;
  };
  const first = issued();
  assert.equal(await served(), first);

  await lego("--http.webroot", webroot, "renew", "--days", "9999", "--no-random-sleep");
  assert.notEqual(issued(), first);
  await until(async () => (await served()) === issued(), "the renewed certificate");
});
