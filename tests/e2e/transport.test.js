// How the server reaches others: key sets, webhooks, Redis and PostgreSQL.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import net from "node:net";
import { describe, it } from "node:test";
import tls from "node:tls";
import { makeCertificate } from "../support/certificate.js";
import { freePort } from "../support/daemon.js";
import {
  atOnce,
  cleanUp,
  Client,
  expectMistake,
  run,
  startServer,
  tally,
  temporaryFolder,
  until,
} from "../support/index.js";
import { startPostgres } from "../support/postgres.js";
import { jwksFlags, SigningKey, startProvider } from "../support/provider.js";
import { addSink, Sink, startReceiver } from "../support/receiver.js";
import { startDurable } from "../support/redis-groups.js";
import { newJournal, succeed, unusedJournal } from "../support/stores.js";

const key = new SigningKey("ES256", "one");
const LONG_ADDRESS = { address: "x".repeat(900) };

/** The same server, under a spelling of 127.0.0.1 that onsale takes for another machine. */
const asRemote = (url) => url.replace("127.0.0.1", "127.1");

async function expectRefusal(url, reason, env) {
  const { code, stderr } = await run(["init", "--store", unusedJournal(url)], { env });
  assert.match(stderr, reason);
  assert.equal(code, 1);
}

async function untilTrusted(server) {
  const ann = new Client(server, "buyer", await key.sign("ann"));
  const sale = await server.openSale();
  await until(async () => (await ann.get(`${sale.path}/me`)).status === 200);
}

/** A webhook with an event to send to a shop that shows `certificate`. */
async function startSecureWebhook(t, certificate, env) {
  const { definition } = await startReceiver(t);
  const shop = await startProvider(t, [], { certificate });
  const server = await startServer(t, { env });
  const sink = await addSink(server, { ...definition, url: shop.url });
  await server.openSale();
  return { shop, sink };
}

/** Sells 200, and reads them all back. */
async function sellAndAudit(server) {
  const sale = await server.openSale({ stock: 200 });
  const order = (n) => server.buyer(`fan-${n}`, LONG_ADDRESS).order(sale);
  assert.deepEqual(tally(await atOnce(200, order)), { 201: 200 });
  await server.audit();
}

describe("a call over HTTP", { concurrency: 3 }, () => {
  it("takes a key set over https only from a trusted certificate for its host", async (t) => {
    const [right, other] = ["IP:127.0.0.1", "DNS:login.example"].map((names) =>
      makeCertificate(temporaryFolder(t), names),
    );
    const start = async (certificate, trusted) => {
      const provider = await startProvider(t, [key.jwk], { certificate });
      const env = { SSL_CERT_FILE: trusted?.certFile };
      return { provider, server: await startServer(t, { flags: jwksFlags(provider.url), env }) };
    };

    await untilTrusted((await start(right, right)).server);
    for (const { provider, server } of [await start(right), await start(other, other)]) {
      await until(() => /cannot read the JWKS: .*certificate/.test(server.log));
      assert.equal(provider.fetches, 0);
    }
  });

  it("sends a webhook over https only to a trusted certificate for its host", async (t) => {
    const [right, other] = ["IP:127.0.0.1", "DNS:shop.example"].map((names) =>
      makeCertificate(temporaryFolder(t), names),
    );
    const start = (certificate, trusted) =>
      startSecureWebhook(t, certificate, { SSL_CERT_FILE: trusted?.certFile });

    const { shop } = await start(right, right);
    await until(() => shop.fetches > 0);
    for (const { shop, sink } of [await start(right), await start(other, other)]) {
      await sink.untilError(/certificate/);
      assert.equal(shop.fetches, 0);
    }
  });

  it("trusts no authority in SSL_CERT_DIR for a webhook", async (t) => {
    const folder = temporaryFolder(t);
    const certificate = makeCertificate(folder);
    const hash = execFileSync("openssl", ["x509", "-noout", "-hash", "-in", certificate.certFile]);
    copyFileSync(certificate.certFile, `${folder}/${hash.toString().trim()}.0`);
    const { shop, sink } = await startSecureWebhook(t, certificate, { SSL_CERT_DIR: folder });
    await sink.untilError(/certificate/);
    assert.equal(shop.fetches, 0);
  });

  it("sends no webhook until SSL_CERT_FILE can be read, and needs no restart then", async (t) => {
    const certificate = makeCertificate(temporaryFolder(t));
    const bundle = `${certificate.certFile}.later`;
    const { shop, sink } = await startSecureWebhook(t, certificate, { SSL_CERT_FILE: bundle });
    await sink.untilError(/SSL CA cert/);
    assert.equal(shop.fetches, 0);

    copyFileSync(certificate.certFile, bundle);
    await until(() => shop.fetches > 0);
  });

  it("follows no redirect to a key set", async (t) => {
    const [provider, elsewhere] = await atOnce(2, () => startProvider(t, [key.jwk]));
    Object.assign(provider, { status: 302, headers: { location: elsewhere.url } });
    const server = await startServer(t, { flags: jwksFlags(provider.url) });
    await until(() => /redirects are not followed/.test(server.log));
    assert.equal(elsewhere.fetches, 0);
  });

  it("hands no plain HTTP to a proxy that the environment names", async (t) => {
    const proxy = await startProvider(t, []);
    const provider = await startProvider(t, [key.jwk], { host: "127.0.0.2" });
    const { origin } = new URL(proxy.url);
    const env = { http_proxy: origin, all_proxy: origin, no_proxy: "", NO_PROXY: "" };
    const server = await startServer(t, { flags: jwksFlags(provider.url), env });
    const receiver = await startReceiver(t);
    await addSink(server, receiver.definition);

    await untilTrusted(server);
    await receiver.untilAccepted(1);
    assert.equal(proxy.fetches, 0);
  });
});

describe("a link to Redis", { concurrency: 3 }, () => {
  /** One that also speaks TLS, and there wants the client's certificate. */
  async function startSecure(t) {
    const [{ certFile, keyFile }, port] = [makeCertificate(temporaryFolder(t)), await freePort()];
    const files = { "tls-cert-file": certFile, "tls-key-file": keyFile };
    const redis = await startDurable(t, {
      ...files,
      "tls-ca-cert-file": certFile,
      "tls-port": port,
    });
    const bare = `rediss://127.0.0.1:${port}`;
    const anonymous = `${bare}?tls_ca=${certFile}`;
    return { redis, bare, anonymous, url: `${anonymous}&tls_cert=${certFile}&tls_key=${keyFile}` };
  }

  it("carries a journal, a sink and rate limits over TLS, through a restart", async (t) => {
    const { redis, url } = await startSecure(t);
    const flags = ["--rate-redis", url, "--rate-limit", "1"];
    const server = await startServer(t, { store: await newJournal(url), flags });
    await addSink(server, { type: "redis", url, stream: "held", events: ["order.held"] });
    await sellAndAudit(server);
    await until(async () => (await redis.command("XLEN", "held")) >= 200);

    await redis.stop("SIGKILL");
    await redis.start();
    const { admin } = server;
    await until(async () => (await admin.get("/v1/sales/sale-1")).body.counts?.held === 200);
    await until(async () => {
      await server.buyer("ann").get("/v1/sales/sale-1/me");
      return (await redis.command("KEYS", "onsale:rate:buyer:*")).length > 0;
    });
  });

  it("refuses a certificate that is unknown or for another name, and says why", async (t) => {
    const { url, bare, anonymous } = await startSecure(t);
    await expectRefusal(bare, /cannot start TLS.*self.signed certificate/);
    await expectRefusal(asRemote(url), /cannot start TLS.*mismatch/);
    await expectRefusal(anonymous, /lost the connection to Redis/);
    await expectRefusal(`${bare}?tls_ca=${temporaryFolder(t)}/none`, /cannot read .* tls_ca/);
  });

  it("leaves the machine in the clear only if its URL says so", async (t) => {
    const url = asRemote((await startDurable(t)).url);
    await expectRefusal(url, /needs rediss:\/\/, or plaintext=true/);
    assert.match((await run(["serve", "--rate-redis", url])).stderr, /needs rediss:/);

    const server = await startServer(t, { store: await newJournal(`${url}?plaintext=true`) });
    expectMistake(await new Sink(server, "shop", { type: "redis", url }).put(), "url");
    await addSink(server, { type: "redis", url: `${url}?plaintext=true` });
  });

  it("keeps its password out of the list of processes", async (t) => {
    const { url } = await startDurable(t, { requirepass: "hunter2" });
    const store = await newJournal(url.replace("//", "//:hunter2@"));
    const server = await startServer(t, { store });
    const shown = readFileSync(`/proc/${server.command.child.pid}/cmdline`, "utf8");
    assert.match(shown, /--store\0redis:\/\/\*+\0--listen/);

    const audit = (env) => run(["audit", "--store", store.replace(":hunter2@", "")], { env });
    assert.equal((await audit({ ONSALE_REDIS_PASSWORD: "hunter2" })).code, 0);
    assert.notEqual((await audit({ ONSALE_REDIS_PASSWORD: undefined })).code, 0);
  });
});

// One at a time: the front runs in this process, which the other test's clean-up would block.
describe("a link to PostgreSQL", () => {
  /** Ends TLS before PostgreSQL, as a pooler does, and ends a long reply with a full record. */
  async function startFront(t, postgres, certificate) {
    const front = net.createServer(async (socket) => {
      await once(socket, "data"); // The client asks for TLS.
      socket.write("S");
      const client = new tls.TLSSocket(socket, { isServer: true, ...certificate });
      const server = net.connect(postgres.port, "127.0.0.1");
      let held = Buffer.alloc(0);
      client.pipe(server);
      server.on("data", (bytes) => {
        held = Buffer.concat([held, bytes]);
        const isSigningIn = held[0] === "R".charCodeAt(0);
        if (!isSigningIn && !held.subarray(-6).includes("Z\0\0\0\x05")) return;
        client.write(held.subarray(0, -16384));
        client.write(held.subarray(-16384));
        held = Buffer.alloc(0);
      });
      client.on("error", () => {}).on("close", () => server.destroy());
      server.on("error", () => {}).on("close", () => client.destroy());
    });
    await once(front.listen(0, "127.0.0.1"), "listening");
    cleanUp(t, () => front.close());
    return postgres.url.replace(`:${postgres.port}/`, `:${front.address().port}/`);
  }

  it("makes another machine prove its name, unless an sslmode is given", async (t) => {
    const postgres = await startPostgres(t);
    const url = asRemote(postgres.url);
    const unset = { PGSSLMODE: undefined };
    await expectRefusal(url, /default sslmode=verify-full.*does not support SSL/, unset);
    await newJournal(`${url}?sslmode=disable`);
    const env = { PGSSLMODE: "disable" };
    assert.equal((await run(["init", "--store", unusedJournal(url)], { env })).code, 0);

    const secure = async (names) => {
      const certificate = makeCertificate(temporaryFolder(t), names);
      const front = await startFront(t, postgres, certificate);
      return `${asRemote(front)}?sslrootcert=${certificate.certFile}`;
    };
    await expectRefusal(await secure("DNS:db.example"), /does not match host name/, unset);
    await newJournal(await secure("DNS:127.1"));
  });

  it("reads a reply whose last TLS record is more than libpq takes at once", async (t) => {
    const postgres = await startPostgres(t);
    const front = await startFront(t, postgres, makeCertificate(temporaryFolder(t)));
    const store = await newJournal(postgres.url);
    const server = await startServer(t, { store });
    const sale = await server.openSale({ stock: 100 });
    for (let n = 0; n < 30; n++) await server.buyer(`fan-${n}`, LONG_ADDRESS).hold(sale);

    await succeed("audit", "--store", `${store.replace(postgres.url, front)}&sslmode=require`);
  });
});
