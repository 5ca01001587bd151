import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { ANY_PORTS, run, startServer, temporaryFolder } from "../support/index.js";

const BUYER = "a-name-to-find-on-disk";

/** Ways to spoil the bytes of a store. */
const DAMAGE = {
  "a flipped bit": (bytes) => {
    for (let at; (at = bytes.indexOf(BUYER)) >= 0;) bytes[at] ^= 1;
    return bytes;
  },
  "its end cut off": (bytes) => bytes.subarray(0, bytes.length / 2),
  "another file in its place": () => "title: Spring tour\n".repeat(100),
};

async function sellSome(t) {
  const server = await startServer(t);
  const sale = await server.openSale();
  for (const name of [BUYER, "bob", "cy", "di"]) await server.buyer(name).hold(sale);
  return server;
}

async function expectRefusedUntouched(store, file) {
  const before = readFileSync(file);
  for (const args of [["audit"], ["serve", ...ANY_PORTS]]) {
    const { code, stdout, stderr } = await run([...args, "--store", store]);
    assert.equal(code, 1, `${args[0]} said: ${stdout}${stderr}`);
    assert.match(stdout + stderr, /damaged|does not match|not a database/);
  }
  assert.ok(readFileSync(file).equals(before), "the evidence was changed");
}

describe("the journal", { concurrency: 4 }, () => {
  for (const [damage, spoil] of Object.entries(DAMAGE)) {
    it(`with ${damage} is refused by serve and by audit`, async (t) => {
      const server = await sellSome(t);
      await server.stop();
      await server.audit();

      writeFileSync(server.store, spoil(readFileSync(server.store)));

      await expectRefusedUntouched(server.store, server.store);
    });
  }

  it("is refused if the write-ahead log that a crash left is damaged", async (t) => {
    const server = await sellSome(t);
    await server.kill();
    const log = `${server.store}-wal`;

    const bytes = readFileSync(log);
    bytes[bytes.indexOf(BUYER)] ^= 1;
    writeFileSync(log, bytes);

    await expectRefusedUntouched(server.store, log);
  });

  it("is refused to a second server, and the first sells on", async (t) => {
    const server = await startServer(t);
    const sale = await server.openSale();

    const second = await run(["serve", "--store", server.store, ...ANY_PORTS]);

    assert.equal(second.code, 1);
    assert.match(second.stderr, /already serving/);
    const order = await server.buyer("ann").hold(sale);
    await server.kill();
    await server.start();
    assert.deepEqual(await sale.orders(), [order]);
  });

  it("does not pass an audit by being absent", async (t) => {
    const store = join(temporaryFolder(t), "typo.db");

    const { code, stdout, stderr } = await run(["audit", "--store", store]);

    assert.equal(code, 1);
    assert.match(stdout + stderr, /typo\.db/);
    assert.ok(!existsSync(store));
  });
});
