import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { definition, run, startServer, temporaryFolder } from "../support/index.js";

const API = ["--api", "https://API.shop.example:443/"];
const PICTURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 255, 1]);
const FIELDS = {
  image: `data:image/png;base64,${PICTURE.toString("base64")}`,
  presales: [{ id: "fans", opens_at: "2019-01-01T00:00:00Z", code: "open-sesame" }],
};

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name))]));
}

/** Publishes tour.json into the folder "public" of `cwd`, and gives all that is there. */
async function publish(cwd, fields) {
  writeFileSync(join(cwd, "tour.json"), JSON.stringify(definition(fields)));
  const { code, stderr } = await run(["publish", "--file", "tour.json", ...API], { cwd });
  assert.equal(code, 0, stderr);
  return filesIn(join(cwd, "public"));
}

const assetsOf = (files) => `${files["s/tour.html"]}`.match(/onsale-assets\/[\w.]+/g);

test("a file and a server give the same hashed files, with no secret in them", async (t) => {
  const files = await publish(temporaryFolder(t), FIELDS);
  const assets = assetsOf(files);
  assert.deepEqual(
    assets.map((name) => name.split(".")[1]),
    ["css", "js", "png"],
  );
  for (const name of assets) {
    assert.ok(name.includes(createHash("sha256").update(files[name]).digest("hex").slice(0, 20)));
  }
  assert.deepEqual(files[assets[2]], PICTURE);
  for (const name of ["s/tour.html", assets[0], assets[1]]) {
    assert.deepEqual(gunzipSync(files[`${name}.gz`]), files[name]);
  }
  assert.match(`${files["s/tour.html"]}`, /http-equiv.*connect-src https:\/\/api.shop.example;/);
  assert.match(`${files._headers}`, /onsale-assets\/\*\n {2}Cache-Control: .*immutable/);

  const server = await startServer(t);
  const sale = await server.openSale({ id: "tour", ...FIELDS });
  const out = join(temporaryFolder(t), "deep/site");
  const { code, stderr } = await server.run(["publish", "--sale", "tour", "--out", out, ...API]);
  assert.equal(code, 0, stderr);
  assert.deepEqual(filesIn(out), files);
  for (const secret of ["open-sesame", sale.orderUrl.split("/").pop()]) {
    assert.ok(!Object.values(files).some((bytes) => bytes.includes(secret)));
  }

  const missing = await server.run(["publish", "--sale", "other", "--out", out, ...API]);
  assert.equal(missing.code, 1);
});

test("publishing again keeps what a cached page needs, and the site's own rules", async (t) => {
  const cwd = temporaryFolder(t);
  mkdirSync(join(cwd, "public"));
  writeFileSync(join(cwd, "public/_headers"), "/blog/*\n  X-Robots-Tag: noindex");
  const before = await publish(cwd, FIELDS);
  assert.match(`${before._headers}`, /noindex\n\/s\/\*\n/);

  const image = "data:image/svg+xml;base64,PHN2Zy8+";
  const after = await publish(cwd, { title: "Autumn tour", image, queue: { method: "arrival" } });
  assert.match(`${after["s/tour.html"]}`, /Autumn tour.*src="data:image\/svg/s);
  assert.notEqual(assetsOf(after)[1], assetsOf(before)[1]);
  for (const name of ["_headers", ...assetsOf(before)]) assert.deepEqual(after[name], before[name]);
});

test("mistakes are named, and no page is written without its assets", async (t) => {
  const cwd = temporaryFolder(t);
  writeFileSync(join(cwd, "tour.json"), JSON.stringify(definition()));
  writeFileSync(join(cwd, "bad.json"), JSON.stringify(definition({ stock: -1 })));
  mkdirSync(join(cwd, "public"));
  writeFileSync(join(cwd, "public/onsale-assets"), "in the way");
  for (const [args, reason] of [
    [["--file", "tour.json"], /--api needs/],
    [["--file", "tour.json", "--api", "https://shop.example/api"], /no path/],
    [API, /--sale .* or --file/],
    [["--file", "tour.json", "--sale", "../up", ...API], /cannot name a sale/],
    [["--file", "bad.json", ...API], /stock/],
    [["--file", "tour.json", ...API], /cannot write public\/onsale-assets.*Not a directory/],
  ]) {
    const { code, stderr } = await run(["publish", ...args], { cwd });
    assert.notEqual(code, 0);
    assert.match(stderr, reason);
  }
  assert.equal(existsSync(join(cwd, "public/s")), false);
});
