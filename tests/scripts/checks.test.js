// The project's own checks must be able to fail.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const scripts = fileURLToPath(new URL("../../scripts", import.meta.url));

function folderWith(t, files) {
  const root = mkdtempSync(path.join(tmpdir(), "onsale-checks-"));
  t.after(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  }
  return root;
}

function checkIncludes(t, ...folders) {
  const args = [`${scripts}/check-includes.js`, ...folders.map((files) => folderWith(t, files))];
  return spawnSync(process.execPath, args, { encoding: "utf8" });
}

test("a folder may include what it is built on, however indirectly", (t) => {
  const text = '#include "api/buyer/page.h"\n#include "base/slice.h"\n#include <sys/stat.h>\n';
  assert.equal(checkIncludes(t, { "api/buyer/page.c": text }).status, 0);
});

for (const header of ['"http/route.h"', "<journal/journal.h>", '"../office/office.h"']) {
  test(`the rules of a sale may not include ${header}`, (t) => {
    const { status, stderr } = checkIncludes(t, { "sale/claim.h": `\n#include ${header}\n` });
    assert.equal(status, 1);
    assert.match(stderr, /sale\/claim\.h:2: sale may not include/);
  });
}

test("a new folder needs a rule", (t) => {
  const { status, stderr } = checkIncludes(t, { "misc/odd.c": "" });
  assert.equal(status, 1);
  assert.match(stderr, /no rule names the folder misc/);
});

test("a folder may have 25 source files, and no more", (t) => {
  const sources = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`sale/room/${n}.c`, ""]));
  assert.equal(checkIncludes(t, { ...sources(25), "sale/sale.c": "" }).status, 0);
  const { status, stderr } = checkIncludes(t, sources(26));
  assert.equal(status, 1);
  assert.match(stderr, /sale\/room: has over 25/);
});

test("a folder of tests has the same limit, and may include anything", (t) => {
  const text = '#include "office/turn.h"\n';
  const tests = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`unit/sale/${n}.c`, text]));
  assert.equal(checkIncludes(t, {}, tests(25)).status, 0);
  const { status, stderr } = checkIncludes(t, {}, tests(26));
  assert.equal(status, 1);
  assert.match(stderr, /unit\/sale: has over 25/);
});

const BUGS = `
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
int count;
void *add(void *none) { count++; return none; }
int main(int argc, char **argv) {
    pthread_t thread;
    if (argv[1][0] == 'o') return INT_MAX + argc;
    if (argv[1][0] == 'h') return ((char *)malloc(1))[argc];
    pthread_create(&thread, 0, add, 0);
    usleep(50000);
    add(0);
    return pthread_join(thread, 0);
}`;

const ASAN = ["-fsanitize=address,undefined", "-static-libasan", "-static-libubsan"];
for (const [bug, flags, report] of [
  ["overflow", ASAN, /signed integer overflow/],
  ["heap", ASAN, /heap-buffer-overflow/],
  ["race", ["-fsanitize=thread", "-static-libtsan"], /data race/],
]) {
  test(`a sanitizer's report fails a run that ignores it: ${bug}`, (t) => {
    const cwd = folderWith(t, { "bugs.c": BUGS });
    execFileSync("gcc", [...flags, "bugs.c", "-o", "bugs"], { cwd });
    const args = ["sh", "-c", `./bugs ${bug} 2>/dev/null || true`];
    const { status, stderr } = spawnSync(`${scripts}/sanitized`, args, { cwd, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, report);
  });
}
