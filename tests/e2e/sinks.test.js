import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { atOnce, expectMistake, expectReply, startServer, until } from "../support/index.js";
import { addSink, Sink, startReceiver } from "../support/receiver.js";

const setUp = (t) => Promise.all([startServer(t), startReceiver(t)]);

describe("a sink", { concurrency: 4 }, () => {
  it("names what is wrong with its definition, and never repeats a secret", async (t) => {
    const [server, receiver] = await setUp(t);
    const host = `127.0.0.1:${receiver.port}`;
    const hook = receiver.definition;
    for (const [field, definition] of [
      ["type", { type: "kafka" }],
      ["secret", { ...hook, secret: "whsec_hunter22" }],
      ["secret", { ...hook, secret: undefined }],
      ["url", { ...hook, url: `ftp://shop:hunter2@${host}/` }],
      ["url", { ...hook, url: `http://***@${host}/` }],
      ["url", { type: "postgres", url: `postgres://shop:hunter2/x@${host}/shop` }],
      ["url", { type: "redis", url: `http://:hunter2@${host}` }],
      ["url", { type: "redis", url: `redis://:hunter2@${host}/first` }],
      ["table", { type: "postgres", url: `postgres://${host}`, table: "a.b.c" }],
      ["stream", { ...hook, stream: "orders" }],
      ["events", { ...hook, events: ["order.payed"] }],
      ["sales", { ...hook, sales: [] }],
      ["per_second", { ...hook, per_second: 0 }],
    ]) {
      const reply = await new Sink(server, "shop", definition).put();
      expectMistake(reply, field);
      assert.doesNotMatch(reply.text, /hunter2/);
    }
    const broken = await server.admin.request("PUT", "/v1/sinks/shop", { body: '{"a": hunter2' });
    assert.doesNotMatch(JSON.stringify(expectReply(broken, 400)), /hunter/);

    await addSink(server, { ...hook, url: `http://shop:hunter2@${host}/hook?token=hunter2` });
    const { sinks } = await server.admin.read("/v1/sinks");
    assert.equal(sinks[0].url, `http://***@${host}/***?***`);
    assert.doesNotMatch(JSON.stringify(sinks), /whsec_/);
  });

  it("is one of at most 16", async (t) => {
    const [server, { definition }] = await setUp(t);
    const [first] = await atOnce(16, (n) => addSink(server, definition, `sink-${n}`));
    const another = new Sink(server, "another", definition);
    expectReply(await another.put(), 409, "too_many_sinks");
    expectReply(await first.put({ paused: true }), 200);
    expectReply(await first.delete(), 204);
    expectReply(await first.delete(), 404);
    expectReply(await another.put(), 201);
  });

  it("gets only the sales, types and rehearsals that it asks for", async (t) => {
    const [server, receiver] = await setUp(t);
    const fan = server.buyer("fan");
    await fan.hold(await server.openSale({ id: "early" }));
    const filters = {
      all: {},
      now: { start: "now" },
      some: { sales: ["late"], events: ["order.paid", "sale.opened"] },
      trial: { rehearsals: true, sales: ["trial"] },
    };
    for (const [name, filter] of Object.entries(filters)) {
      const url = `${receiver.definition.url}/${name}`;
      await addSink(server, { ...receiver.definition, url, events: ["order.*"], ...filter }, name);
    }
    await fan.hold(await server.openSale({ id: "trial", rehearsal: true }));
    await server.admin.pay(await fan.hold(await server.openSale({ id: "late" })));
    await until(() => receiver.tries.length >= 8);
    await server.stop();

    const seen = receiver.tries.map(
      ({ path, event }) => `${path} ${event.data.sale} ${event.type}`,
    );
    assert.deepEqual(seen.sort(), [
      "/hook/all early order.held",
      "/hook/all late order.held",
      "/hook/all late order.paid",
      "/hook/now late order.held",
      "/hook/now late order.paid",
      "/hook/some late order.paid",
      "/hook/some late sale.opened",
      "/hook/trial trial order.held",
    ]);
  });

  it("that is made anew under an old name starts from its own beginning", async (t) => {
    const [server, receiver] = await setUp(t);
    const sale = await server.openSale();
    const sink = await addSink(server, { ...receiver.definition, events: ["order.held"] });
    await server.buyer("fan").hold(sale);
    await receiver.untilAccepted(1);
    await sink.delete();
    expectReply(await sink.put({ paused: true }), 201);
    await server.restart();
    await sink.put();
    await until(() => receiver.accepted.length === 2);
  });

  it("keeps its cursor until it is rewound or deleted, and writes nothing when idle", async (t) => {
    const [server, receiver] = await setUp(t);
    const sale = await server.openSale();
    const sink = await addSink(server, { ...receiver.definition, events: ["order.held"] });
    const buyers = () => receiver.accepted.map(({ data }) => data.buyer).join("");
    const deliver = async (name) => {
      await server.buyer(name).hold(sale);
      await until(() => buyers().endsWith(name));
      await sink.untilPassed(receiver.accepted);
      await server.restart();
      return (await sink.status()).cursor;
    };
    const afterFirst = await deliver("a");
    expectReply(await sink.put({ concurrency: 1 }), 200);
    await server.restart(); // Or the old definition, which lives on for a moment, may send b too.
    await deliver("b");
    assert.equal(buyers(), "ab");

    // On a shared store, a node notes its arrival a moment after it is ready.
    const head = async () => (await server.admin.read("/v1/stats")).shards[0].head;
    await until(async () => {
      const before = await head();
      await pause(1200);
      return (await head()) === before;
    }, "a spell of two reports in which nothing is written");

    expectMistake(await sink.replay({ from: "yesterday" }), "from");
    expectReply(await sink.replay({}), 422);
    expectReply(await sink.replay({ from: afterFirst }), 200);
    await until(() => buyers() === "abb");
    expectReply(await sink.replay({ from: "beginning" }), 200);
    await until(() => buyers() === "abbab");
    await sink.delete();
    expectReply(await sink.put({ concurrency: 1 }), 201);
    await until(() => buyers() === "abbabab");
  });
});
