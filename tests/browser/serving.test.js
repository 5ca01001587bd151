import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { fromNow, startServer } from "../support/index.js";
import { FULL_SALE } from "./visit.js";

const GZIP = { "accept-encoding": "gzip" };

test("the page is one small, cacheable response", async (t) => {
  const server = await startServer(t);
  const path = `/s/${(await server.openSale(FULL_SALE)).id}`;
  const plain = await server.visitor.get(path);
  const gzipped = await server.visitor.get(path, GZIP);
  t.diagnostic(`${plain.bytes.length} bytes, ${gzipped.bytes.length} gzipped`);

  assert.ok(gzipped.bytes.length < 30_000, `${gzipped.bytes.length} bytes`);
  assert.equal(plain.headers["content-encoding"], undefined);
  assert.equal(gzipped.headers["content-encoding"], "gzip");
  assert.deepEqual(gunzipSync(gzipped.bytes), plain.bytes);
  assert.match(plain.headers["content-security-policy"], /^default-src 'none'.*script-src 'sha256/);

  const unchanged = await server.visitor.get(path, { "if-none-match": plain.headers.etag });
  assert.equal(unchanged.status, 304);
  for (const { headers } of [plain, gzipped, unchanged]) {
    assert.equal(headers.etag, plain.headers.etag);
    assert.match(headers["cache-control"], /^public, max-age=\d+$/);
    assert.match(headers.vary, /Accept-Encoding/);
  }
});

test("the bytes are the same for everyone at any time, until the sale is edited", async (t) => {
  const server = await startServer(t);
  const sale = await server.createSale({ opens_at: fromNow(0.5) });
  const path = `/s/${sale.id}`;
  const early = await server.visitor.get(path);

  await sale.opened();
  const ann = server.buyer("ann");
  await ann.hold(sale);
  await server.restart();
  assert.equal((await ann.get(path)).text, early.text);

  await sale.put({ title: "Autumn tour" });
  const edited = await ann.get(path, { "if-none-match": early.headers.etag });
  assert.match(edited.text, /<h1>Autumn tour<\/h1>/);
});

test("with more sales than the cache holds, each still gets its own page", async (t) => {
  const server = await startServer(t, { flags: ["--threads", "1"] });
  const ids = Array.from({ length: 270 }, (_, number) => `tour-${number}`);
  await Promise.all(ids.map((id) => server.createSale({ id, title: id })));
  for (const id of [...ids, ids[0], ids.at(-1)]) {
    assert.ok((await server.visitor.get(`/s/${id}`)).text.includes(`<h1>${id}</h1>`), id);
  }
});
