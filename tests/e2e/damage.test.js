// One entry is spoiled, in each way and place and on each store. Every reader must name it.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { askFeed } from "../support/events.js";
import {
  ANY_PORTS,
  expectReply,
  run,
  startServer,
  temporaryFolder,
  until,
} from "../support/index.js";
import { sqlite } from "../support/sqlite.js";
import { newJournal, STORES, succeed, unusedJournal } from "../support/stores.js";

const entryOf = (event) => Number(event.id.split("_")[1]);

/** Each gives the frame to store in place of a good one, or null to remove it. */
const DAMAGE = {
  "a flipped bit": (frame) => frame.map((byte, at) => (at === frame.length - 1 ? byte ^ 1 : byte)),
  "a lost byte": (frame) => frame.subarray(0, -1),
  "no row": () => null,
};

function changeRow(table, number, frame, literal) {
  const change = frame
    ? `UPDATE ${table} SET frame = ${literal(frame.toString("hex"))}`
    : `DELETE FROM ${table}`;
  return `${change} WHERE number = ${number}`;
}

const REDIS_CHANGE = `
  if ARGV[2] == "" then return redis.call("HDEL", KEYS[1], ARGV[1]) end
  local stream = redis.call("HGET", KEYS[1], ARGV[1]):match("^%d+:")
  local frame = ARGV[2]:gsub("..", function(hex) return string.char(tonumber(hex, 16)) end)
  return redis.call("HSET", KEYS[1], ARGV[1], stream .. frame)`;

const nameOf = (store) => new URL(store).searchParams.get("journal");

/** How to put a frame in each store, behind onsale's back. */
const REPLACE = {
  sqlite: (daemon, store, number, frame) =>
    sqlite(
      store,
      changeRow("entries", number, frame, (hex) => `x'${hex}'`),
    ),
  postgres: (postgres, store, number, frame) =>
    postgres.run(changeRow(`${nameOf(store)}.entries`, number, frame, (hex) => `'\\x${hex}'`)),
  redis: (redis, store, number, frame) => {
    const key = `onsale:{${nameOf(store)}}:frames`;
    return redis.command("EVAL", REDIS_CHANGE, 1, key, number, frame?.toString("hex") ?? "");
  },
};

/** Enough bytes finish that a bookmark is written, and start-up passes over them. */
async function earnBookmark(server) {
  const image = `data:image/png;base64,${"A".repeat(380_000)}`;
  for (let count = 0; count < 3; count++) await (await server.openSale({ image })).steer("close");
}

/** Gives the file, and the numbers of the entries that are worth spoiling. */
async function writeJournal(t) {
  const file = join(temporaryFolder(t), "onsale.db");
  const server = await startServer(t, { store: file });
  const [old, live] = [await server.openSale({ id: "old" }), await server.openSale({ id: "live" })];
  const order = await server.buyer("ann").hold(old);
  expectReply(await server.admin.pay(order), 200);
  await old.steer("close");
  expectReply(await server.admin.refund(order), 200);
  await server.buyer("early").hold(live);
  await earnBookmark(server);
  for (const name of ["late", "later", "last"]) await server.buyer(name).hold(live);
  const { events } = await server.admin.read("/v1/events");
  await server.stop();

  // As if the journal were long: all of it is in the index by stream.
  sqlite(file, "INSERT INTO streams SELECT stream, number FROM entries");
  sqlite(file, "UPDATE filed SET number = (SELECT number FROM head)");
  const find = (test) => entryOf(events.find(test));
  const number = (sql) => Number(sqlite(file, `SELECT max(number) FROM entries WHERE ${sql}`));
  const early = find((event) => event.data.buyer === "early");
  const read = {
    "the first entry": 1,
    "a control entry": number(`stream = 0 AND number < ${early}`),
    "an order before the bookmark": early,
    "the bookmark": number("instr(frame, CAST('bookmark' AS BLOB))"),
    "an order after the bookmark": find((event) => event.data.buyer === "later"),
    "the last entry": number("true"),
  };
  const skipped = {
    "a finished sale's payment": find((event) => event.type === "order.paid"),
    "a finished sale's last entry": find((event) => event.type === "order.refunded"),
  };
  return { file, order, events, read, skipped };
}

function expectNamed(said, number) {
  assert.match(said, new RegExp(`entry ${number}\\b`));
}

async function expectRefused(number, ...args) {
  const { code, stdout, stderr } = await run(args);
  assert.equal(code, 1, `${args[0]} said: ${stdout}${stderr}`);
  expectNamed(stdout + stderr, number);
  return stdout;
}

async function expectToolsToRefuse(t, store, number) {
  const folder = temporaryFolder(t);
  await expectRefused(number, "audit", "--store", store);
  await expectRefused(number, "export", "--store", store, "--output", join(folder, "orders.csv"));
  const piped = await expectRefused(number, "export", "--store", store, "--format", "jsonl");
  assert.equal(piped, "", "half an export was written");
  if (!store.includes("://")) {
    await expectRefused(number, "backup", "--store", store, join(folder, "copy.db"));
  }
  assert.deepEqual(readdirSync(folder), []);
}

/** The damaged sale is not shown, the feed stops short of it, and another sale sells. */
async function expectOnlyThatSaleStopped(t, store, number, { order, events }) {
  const server = await startServer(t, { store });
  expectReply(await server.admin.get(`/v1/orders/${order.id}`), 503, "unavailable");
  await until(() => server.log.includes("cannot be read back"));
  expectNamed(server.log, number);

  const page = expectReply(await askFeed(server), 200);
  assert.deepEqual(
    page.events,
    events.filter((event) => entryOf(event) < number),
  );
  expectReply(await askFeed(server, { after: page.next }), 503, "unavailable");
  expectReply(await server.admin.get("/v1/sales/old/orders.csv"), 503, "unavailable");
  expectReply(await server.admin.get(`/v1/orders/${order.id}/events`), 503, "unavailable");
  await server.buyer("new").hold(await server.openSale({ id: "new" }));
}

async function spoiledCopy(t, { kind, daemon, file }, number, spoil) {
  const copy = join(temporaryFolder(t), "copy.db");
  copyFileSync(file, copy);
  const store = daemon ? unusedJournal(daemon.url) : copy;
  if (daemon) await succeed("init", "--from", copy, "--store", store);
  const hex = sqlite(file, `SELECT hex(frame) FROM entries WHERE number = ${number}`);
  await REPLACE[kind](daemon, store, number, spoil(Buffer.from(hex, "hex")));
  return store;
}

async function spoilEach(t, kind, journal) {
  const source = { kind, daemon: await STORES[kind]?.start(t), file: journal.file };
  for (const [place, number] of Object.entries({ ...journal.read, ...journal.skipped })) {
    for (const [damage, spoil] of Object.entries(DAMAGE)) {
      await t.test(`${damage} for ${place}`, async (t) => {
        const store = await spoiledCopy(t, source, number, spoil);
        await expectToolsToRefuse(t, store, number);
        // PostgreSQL has no index that would remember the row, so a start counts them all.
        const isCounted = kind === "postgres" && damage === "no row";
        if (place in journal.read || isCounted)
          await expectRefused(number, "serve", "--store", store, ...ANY_PORTS);
        else await expectOnlyThatSaleStopped(t, store, number, journal);
      });
    }
  }
}

test("a spoiled entry is refused by its number", { concurrency: 3 }, async (t) => {
  const journal = await writeJournal(t);
  await Promise.all(
    Object.keys(REPLACE).map((kind) =>
      t.test(`on ${kind}`, { concurrency: 1 }, (t) => spoilEach(t, kind, journal)),
    ),
  );
});

test("PostgreSQL's rows are all counted, though that takes several steps", async (t) => {
  const postgres = await STORES.postgres.start(t);
  const store = await newJournal(postgres.url);
  await postgres.run(`
    INSERT INTO ${nameOf(store)}.entries SELECT n, 1, '' FROM generate_series(1, 100000) n;
    UPDATE ${nameOf(store)}.head SET number = 100001`);

  await expectRefused(100_001, "serve", "--store", store, ...ANY_PORTS);
});

test("an entry that SQLite's index has lost passes no audit or backup", async (t) => {
  const { file, skipped } = await writeJournal(t);
  const [number] = Object.values(skipped);

  sqlite(file, `UPDATE streams SET stream = stream + 64 WHERE number = ${number}`);

  await expectRefused(number, "audit", "--store", file);
  await expectRefused(number, "backup", "--store", file, `${file}.copy`);
});
