// A page or heading that is renamed must take its links with it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NOT_OURS = /^(\.git|build|node_modules)$/;

function filesUnder(folder) {
  return readdirSync(path.join(ROOT, folder), { withFileTypes: true })
    .filter((entry) => !NOT_OURS.test(entry.name))
    .flatMap((entry) => {
      const name = path.join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(name);
      return entry.isFile() ? [name] : [];
    });
}

const read = (file) => readFileSync(path.join(ROOT, file), "utf8");
const proseOf = (page) => read(page).replace(/^ *```.*?^ *```/gms, "");

/** As GitHub names a heading. */
function anchorOf(heading) {
  const words = heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "");
  return words.replaceAll(" ", "-");
}

function resolves(page, link) {
  const [file, anchor] = decodeURI(link).split("#");
  const target = file ? path.join(path.dirname(page), file) : page;
  if (!existsSync(path.join(ROOT, target))) return false;
  if (anchor === undefined) return true;
  const headings = proseOf(target).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map(anchorOf).includes(anchor);
}

const files = filesUnder(".");

test("a missing page or heading is noticed", () => {
  assert.ok(resolves("docs/README.md", "architecture.md#promises"));
  assert.ok(!resolves("docs/README.md", "architecture.md#no-such-heading"));
  assert.ok(!resolves("README.md", "no-such-page.md"));
});

test("every relative link in a Markdown file leads somewhere", () => {
  const broken = [];
  for (const page of files.filter((file) => file.endsWith(".md"))) {
    for (const [, link] of proseOf(page).matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)) {
      if (!resolves(page, link)) broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});

test("every page of the manual that code or a message names exists", () => {
  const broken = [];
  for (const file of files.filter((file) => /\.(c|h|js|lua|conf|ya?ml|txt)$/.test(file))) {
    for (const [link] of read(file).matchAll(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g)) {
      if (!resolves("README.md", link)) broken.push(`${file}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});
