import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  cleanUp,
  ONSALE,
  run,
  startServer,
  startServerOnFaultyDisk,
  temporaryFolder,
} from "../support/index.js";
import { addSink, startReceiver } from "../support/receiver.js";
import { newJournal, STORES, unusedJournal } from "../support/stores.js";

/** `of(CHECK)` gives that check's findings as lines of "status detail". */
async function doctor(flags, options) {
  const { code, stdout, stderr } = await run(["doctor", "--json", ...flags], options);
  const { findings, faults } = JSON.parse(stdout);
  assert.equal(code, faults > 0 ? 1 : 0, stderr);
  for (const { status, mend } of findings) assert.equal(mend === null, status === "ok");
  const of = (name) =>
    findings
      .filter(({ check }) => check === name)
      .map(({ status, detail }) => `${status} ${detail}`)
      .join("\n");
  return { code, of, stdout };
}

/** Beside the program, since the system's temporary folder may be in memory, which is a fault. */
function folderOnDisk(t, parent = dirname(ONSALE)) {
  const folder = mkdtempSync(join(parent, "doctor-"));
  cleanUp(t, () => rmSync(folder, { recursive: true }));
  return folder;
}

const fileLimit = (files) => ({ through: ["prlimit", `--nofile=${files}:${files}`] });

test("told of nothing, it checks the machine and says what it left out", async () => {
  const { code, stdout } = await run(["doctor"], fileLimit(1000));
  assert.equal(code, 0);
  assert.match(stdout, /^unchecked +server .*\n +-> Give --admin/m);
  assert.match(stdout, /^unchecked +store .*\n +-> Give --store/m);
  assert.match(stdout, /^warning +files .*1,000 files.*\n +-> Set LimitNOFILE=65536/m);
  assert.match(stdout, /backlog +net.core.somaxconn/);
  assert.match((await doctor(["--crowd", "100"], fileLimit(1000))).of("files"), /^ok/);
  assert.match((await doctor(["--crowd", "2k"], fileLimit(1000))).of("files"), /^fault/);
});

test("a sound server and its SQLite store pass, and nothing is left behind", async (t) => {
  const folder = folderOnDisk(t);
  const server = await startServer(t, { store: join(folder, "onsale.db"), ...fileLimit(900) });
  await (await server.openSale()).show(); // A commit is counted by the next turn.
  const files = readdirSync(folder);
  const flags = ["--store", server.store, "--admin", server.adminUrl];
  const { of } = await doctor([...flags, "--crowd", "100"]);
  for (const check of ["ready", "store", "sinks"]) assert.match(of(check), /^ok/);
  assert.match(of("files"), /^ok the server may open 900 files/);
  assert.match(of("sync"), /average commit takes [^]* a sync takes \d/);
  assert.match(of("clock"), /the server: its clock differs by \d+ ms/);
  assert.deepEqual(readdirSync(folder), files);

  for (const ONSALE_ADMIN_TOKEN of [undefined, "w".repeat(40)]) {
    const env = { ONSALE_ADMIN_TOKEN, ONSALE_ADMIN_URL: server.adminUrl };
    const barred = await doctor([], { env });
    assert.match(barred.of("ready"), /^ok/);
    assert.match(barred.of("server"), /^unchecked/);
    assert.doesNotMatch(barred.of("sinks"), /^ok/);
  }
  assert.match((await doctor(["--admin", server.url])).of("ready"), /^fault/);
  await server.stop();
  assert.match((await doctor(flags)).of("ready"), /^fault/);
});

test("an SQLite store that is missing, damaged or in memory is named, and never made", async (t) => {
  const folder = folderOnDisk(t);
  const store = join(folder, "onsale.db");
  assert.match((await doctor(["--store", store])).of("store"), /^unchecked .*No such file/);
  assert.deepEqual(readdirSync(folder), []);
  writeFileSync(store, "not a database");
  const inMemory = join(folderOnDisk(t, "/dev/shm"), "onsale.db");
  const stores = [store, join(folder, "no/onsale.db"), inMemory];
  const { of } = await doctor(stores.flatMap((path) => ["--store", path]));
  assert.match(of("store"), /^fault store 1: cannot open journal/);
  assert.match(of("disk"), /^fault store 2: .*No such file.*\nfault store 3: .*in memory/m);
});

test("a disk that cannot sync is a fault", async (t) => {
  const { server, disk } = await startServerOnFaultyDisk(t);
  disk.begin("failing");
  const store = join(temporaryFolder(t), "onsale.db");
  const { of } = await doctor(["--store", store], { env: server.options.env });
  disk.end("failing");
  assert.match(of("sync"), /^fault .*Input\/output error/);
});

test("a sink that fails, sets events aside or is paused is named", async (t) => {
  const server = await startServer(t);
  const receiver = await startReceiver(t);
  const sinks = async () => (await doctor(["--admin", server.adminUrl])).of("sinks");
  const sink = await addSink(server, receiver.definition);
  assert.match(await sinks(), /^ok shop/);
  receiver.answer = () => 503;
  await server.createSale({ opens_at: "2999-01-01T00:00:00Z" });
  await sink.untilError(/503/);
  assert.match(await sinks(), /^fault shop is failing.*503/);
  receiver.answer = () => 422;
  await sink.untilStatus((status) => status.failures > 0);
  await sink.put({ paused: true });
  assert.match(await sinks(), /^warning shop is paused.*\nwarning shop has set aside/);
});

test("wrong clocks, slow commits, a halt and a late sink are told apart", async (t) => {
  const shard = { kind: "redis", service: "halted", trouble: "lost history" };
  const replies = {
    "/readyz": { code: "unavailable", detail: "halted" },
    "/v1/stats": {
      now: new Date(Date.now() - 3600e3),
      shards: [{ ...shard, clock_offset_ms: -900, appends: 10, append_seconds: 0.5 }],
    },
    "/v1/sinks": { sinks: [{ name: "shop", status: { backlog: 7, oldest_age_seconds: 90 } }] },
  };
  const mock = http.createServer(({ url }, response) =>
    response.writeHead(url === "/readyz" ? 503 : 200).end(JSON.stringify(replies[url])),
  );
  await once(mock.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => mock.close());
  const { of } = await doctor(["--admin", `127.0.0.1:${mock.address().port}`]);
  assert.match(of("clock"), /^fault the server: .*\nwarning the server's store 1: .* 900 ms/);
  assert.match(of("sync"), /^warning .* 50.00 ms/);
  assert.match(of("ready"), /^fault halted.*\nfault .* is halted. lost history/);
  assert.match(of("sinks"), /^warning shop is 90 s behind/);
});

const SETTINGS = {
  postgres: {
    loosen: (postgres) => postgres.set("fsync", "off"),
    named: /^fault .*fsync is off/,
    halt: (postgres, journal) => postgres.run(`UPDATE ${journal}.head SET halt = 'a drill'`),
    contents: (postgres) => postgres.run("SELECT pg_snapshot_xmax(pg_current_snapshot())"),
  },
  redis: {
    loosen: (redis) => redis.command("CONFIG", "SET", "appendfsync", "everysec"),
    named: /^fault .*appendfsync everysec.*set it to always/,
    halt: (redis, journal) => redis.command("HSET", `onsale:{${journal}}:state`, "halt", "a drill"),
    contents: (redis) => redis.command("DEBUG", "DIGEST"),
  },
};

for (const [kind, { loosen, named, halt, contents }] of Object.entries(SETTINGS)) {
  test(`${kind} is checked without a change, and an unsafe setting is named`, async (t) => {
    const daemon = await STORES[kind].start(t);
    await daemon.stop();
    await daemon.start(
      kind === "redis" ? { "enable-debug-command": "yes" } : { autovacuum: "off" },
    );
    const store = await newJournal(daemon.url);
    const before = await contents(daemon);
    const sound = await doctor(["--store", store, "--store", unusedJournal(daemon.url)]);
    assert.match(sound.of("store"), /^ok store 1.*\nfault store 2: .*onsale init/);
    assert.match(sound.of("settings"), /^ok store 1.*\nunchecked store 2/);
    assert.match(sound.of("sync"), /store 1: a round trip/);
    assert.match(sound.of("clock"), /store 1: its clock/);
    assert.doesNotMatch(sound.stdout, /hunter2/);
    assert.equal(await contents(daemon), before);

    const server = await startServer(t, { store });
    const flags = ["--store", store, "--admin", server.adminUrl];
    assert.match((await doctor(flags)).of("settings"), /^ok/);
    const waived = await doctor(["--store", `${store}&assume_durable=true`]);
    assert.match(waived.of("settings"), /^unchecked/);
    await loosen(daemon);
    assert.match((await doctor(flags)).of("settings"), named);
    await server.kill();
    await halt(daemon, new URL(store).searchParams.get("journal"));
    assert.match((await doctor(["--store", store])).of("store"), /^fault .*halted: a drill/);
    await daemon.stop();
    assert.match((await doctor(["--store", store])).of("store"), /^fault/);
  });
}
