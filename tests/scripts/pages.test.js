// What the build does with a script or style that would be unsafe inside a page.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../support/cleanup.js";
import { ROOT } from "../support/command.js";

/** Builds the pages from a copy of web/, with `text` added to one file. */
function buildWith(t, file, text) {
  const folder = temporaryFolder(t);
  const [web, pages] = [join(folder, "web"), join(folder, "pages")];
  cpSync(join(ROOT, "web"), web, { recursive: true });
  appendFileSync(join(web, file), text);
  const settings = [`-DROOT=${web}`, `-DOUTPUT=${pages}`, "-DESBUILD=esbuild"];
  const { status, stderr } = spawnSync("cmake", [...settings, "-P", "cmake/pages.cmake"], {
    cwd: ROOT,
  });
  return { status, said: `${stderr}`, read: (name) => readFileSync(join(pages, name), "utf8") };
}

test("a script's own end tag is escaped", (t) => {
  const { status, said, read } = buildWith(t, "buyer/dom.js", `console.log("</SCRIPT>;{{own}}");`);
  assert.equal(status, 0, said);
  assert.ok(read("sale.js").includes(String.raw`"<\/SCRIPT>;{{own}}"`));
});

test("the start of an HTML comment in a script stops the build", (t) => {
  const { status, said } = buildWith(t, "buyer/dom.js", `console.log("<!--<script>");`);
  assert.notEqual(status, 0);
  assert.match(said, /sale\.js cannot be put inside a page/);
});

test("an import that is missing stops the build", (t) => {
  const { status, said } = buildWith(t, "buyer/dom.js", `import "./absent.js";`);
  assert.notEqual(status, 0);
  assert.match(said, /absent\.js/);
});
