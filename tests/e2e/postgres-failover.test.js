import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { describe, it } from "node:test";
import { atOnce, expectReply, run, startServer, tally, until } from "../support/index.js";
import { startPostgres } from "../support/postgres.js";
import { newJournal, succeed } from "../support/stores.js";

const STANDBYS = "synchronous_standby_names";
const WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

function urlOf(postgres, ports) {
  const hosts = ports.map((port) => `127.0.0.1:${port}`);
  return postgres.url.replace(/@.*\//, `@${hosts.join(",")}/`);
}

/** A primary, its standby, and a node that has sold 40 of 100. The URL has the standby first. */
async function sellForty(t, config, synchronous) {
  const primary = await startPostgres(t, config);
  const standby = await primary.startStandby(t, "second");
  if (synchronous) await primary.set(STANDBYS, "second");
  const store = await newJournal(urlOf(primary, [standby.port, primary.port]));
  const node = await startServer(t, { store });
  const sale = await node.openSale({ stock: 100 });
  await atOnce(40, (n) => node.buyer(`early-${n}`).hold(sale));
  const written = await primary.run("SELECT pg_current_wal_flush_lsn()");
  const replayed = `SELECT pg_last_wal_replay_lsn() >= '${written}'`;
  await until(async () => (await standby.run(replayed)) === "t");
  const tryThirty = async () => tally(await atOnce(30, (n) => node.buyer(`late-${n}`).order(sale)));
  return { primary, standby, store, node, sale, tryThirty };
}

async function failOver(primary, standby) {
  await primary.stop("SIGQUIT");
  await standby.start();
  await standby.run("SELECT pg_promote()");
}

describe("PostgreSQL with a standby", { concurrency: 4 }, () => {
  it("shows nothing that a synchronous one lacks, and fails over to it unaided", async (t) => {
    // The server's own settings would neither wait for the standby nor warn.
    const careless = { synchronous_commit: "off", client_min_messages: "error" };
    const { primary, standby, store, node, sale, tryThirty } = await sellForty(t, careless, true);
    const schema = new URLSearchParams(store.split("?")[1]).get("journal");
    const head = () => primary.run(`SELECT number FROM ${schema}.head`);
    const confirmed = await head();

    await standby.stop();
    const tried = tryThirty();
    await until(() => primary.run(`SELECT pg_cancel_backend(pid) ${WAITING}`));
    assert.deepEqual(await tried, { unavailable: 30 });
    await until(() => /did not confirm the commit/.test(node.log));
    assert.notEqual(await head(), confirmed);

    await node.kill();
    await primary.stop("SIGQUIT");
    await primary.start();
    const exported = await run(["export", "--store", store]);
    assert.match(exported.stderr, /did not answer in time/);
    assert.doesNotMatch(exported.stdout, /late-/);

    await failOver(primary, standby);
    const fresh = await startServer(t, { store });
    assert.equal((await fresh.admin.read(sale.path)).counts.held, 40);
    await fresh.buyer("after").hold(sale);
    await fresh.audit();
  });

  it("lets contending nodes tell each other what a synchronous one has", async (t) => {
    const strict = { default_transaction_isolation: "repeatable read" };
    const { primary, store, node, sale } = await sellForty(t, strict, true);
    const nodes = [node, await startServer(t, { store })];
    await atOnce(4, async (n) => {
      for (let i = 0; i < 15; i++) await nodes[n % 2].buyer(`${n}-${i}`).hold(sale);
    });
    assert.equal((await sale.counts()).held, 100);
    const told = "SELECT last_value > 0 FROM pg_sequences WHERE sequencename = 'confirmed'";
    assert.equal(await primary.run(told), "t");
  });

  it("halts even a fresh node once an asynchronous one is promoted", async (t) => {
    const { primary, standby, store, node, sale, tryThirty } = await sellForty(t, {}, false);
    await standby.stop();
    assert.deepEqual(await tryThirty(), { 201: 30 });
    await node.kill();
    await failOver(primary, standby);

    const fresh = await startServer(t, { store, halted: true });
    await until(() => /sales are halted: .*failed over \(timeline 1 to 2\)/.test(fresh.log));
    expectReply(await fresh.buyer("eager").order(sale), 503);

    await succeed("resume", "--store", store, "--accept-loss");
    await fresh.untilReady();
    assert.equal((await fresh.admin.read(sale.path)).counts.held, 40);
  });

  it("halts when the synchronous one is dropped, and passes over a silent host", async (t) => {
    const { primary, store, node, sale } = await sellForty(t, {}, true);
    await primary.set(STANDBYS, "");
    assert.equal((await node.buyer("meanwhile").order(sale)).status, 503);
    await until(() => /halted: .*synchronous_standby_names changed from 'second'/.test(node.log));

    const silent = net.createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
    t.after(() => silent.close());
    await once(silent, "listening");
    const hosts = urlOf(primary, [silent.address().port, primary.port]);
    await succeed("resume", "--store", `${hosts}?${store.split("?")[1]}`, "--accept-loss");
    await node.untilReady();
    await node.buyer("after").hold(sale);
  });
});
