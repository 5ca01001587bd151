// Configuring on systems unlike this one: older libraries, no apt, and Chart.js in another place.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../support/cleanup.js";
import { ROOT } from "../support/command.js";

const read = (...path) => readFileSync(join(...path), "utf8");

/** What a `make` that is running these tests has handed down must not reach the ones in them. */
const CLEAN = { ...process.env, MAKEFLAGS: undefined, MAKELEVEL: undefined, CHART_JS: undefined };

/** The project's Makefile and library checks, around a program with nothing in it to compile. */
function checkout(t) {
  const root = temporaryFolder(t);
  for (const path of ["Makefile", "cmake", "scripts/install-tools"]) {
    cpSync(join(ROOT, path), join(root, path), { recursive: true });
  }
  writeFileSync(
    join(root, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.18)
    project(onsale LANGUAGES C)
    include(cmake/libraries.cmake)
    add_custom_target(onsale \${CMAKE_COMMAND} -E cat "\${CHART_JS}")`,
  );
  const env = { ...CLEAN, PATH: programsButApt(root), PKG_CONFIG_PATH: root };
  return {
    root,
    add: (name, text) => writeFileSync(join(root, name), text),
    run(program, ...args) {
      const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env });
      return { status, said: `${stdout}${stderr}` };
    },
  };
}

function programsButApt(root) {
  const bin = join(root, "bin");
  mkdirSync(bin);
  for (const name of readdirSync("/usr/bin").filter((each) => !each.startsWith("apt"))) {
    symlinkSync(join("/usr/bin", name), join(bin, name));
  }
  return bin;
}

const moduleFile = (version) => `Name: x\nDescription: x\nVersion: ${version}\n`;

test("make names every library that is too old, and goes on once they are replaced", (t) => {
  const { add, run } = checkout(t);
  add("libcurl.pc", moduleFile("7.81.0"));
  add("jansson.pc", moduleFile("2.13.1"));
  add("chart.js", "/*! Chart.js v2.9.4 */");
  const old = run("make", "CHART_JS=chart.js");
  assert.notEqual(old.status, 0);
  assert.deepEqual(old.said.match(/\S+ \S+ or later.*/g), [
    "Chart.js 3.9 or later (found 2.9.4)",
    "Jansson 2.14 or later (found 2.13.1)",
    "libcurl 7.87 or later (found 7.81.0)",
  ]);

  add("libcurl.pc", moduleFile("7.87.0"));
  add("jansson.pc", moduleFile("2.14"));
  add("nettle.pc", moduleFile("4.0"));
  add("chart.js", "/*! Chart.js v4.4.0 */");
  const { status, said } = run("make");
  assert.equal(status, 0, said);
});

test("with no apt, a missing library is named with its version and not as a package", (t) => {
  const { run } = checkout(t);
  const { status, said } = run("make", "PKG_CONFIG_LIBDIR=/none", "CHART_JS=typo.js");
  assert.notEqual(status, 0);
  assert.match(said, /typo\.js, which is not a file/);
  assert.match(said, /Chart\.js 3\.9 or later \(found none\)/);
  assert.match(said, /Nettle 3\.4 or later \(found none\)/);
  assert.doesNotMatch(said, /-dev|libjs/);
});

test("an esbuild that is missing or too old is named, and then forgotten", (t) => {
  const { root, run } = checkout(t);
  const configure = (...settings) => run("cmake", "-B", "build", "-G", "Ninja", ...settings);
  assert.match(configure(`-DESBUILD=${root}/old`).said, /esbuild 0\.17 or later \(found none\)/);
  writeFileSync(join(root, "old"), "#!/bin/sh\necho 0.14.11\n", { mode: 0o755 });
  assert.match(
    configure(`-DESBUILD=${root}/old`).said,
    /esbuild 0\.17 or later \(found 0\.14\.11\)/,
  );
  assert.equal(configure().status, 0);
});

test("make keeps to the Chart.js that it or CMake was last given, in every build", (t) => {
  const { root, add, run } = checkout(t);
  add("first.js", "the first copy");
  add("second one.js", "the second copy");
  assert.equal(run("cmake", "-B", "build", "-G", "Ninja", "-DCHART_JS=first.js").status, 0);
  assert.match(run("make").said, /the first copy/);
  assert.match(run("make", "CHART_JS=second one.js").said, /the second copy/);
  assert.match(run("make").said, /the second copy/);
  assert.equal(run("make", "build/coverage/build.ninja").status, 0);
  assert.match(read(root, "build/coverage/CMakeCache.txt"), /^CHART_JS:.*second one\.js$/m);
});

test("the manual gives the least versions that CMake asks for", () => {
  const rows = (text, pattern) => [
    ...new Set([...text.matchAll(pattern)].map(([, ...r]) => `${r}`)),
  ];
  const asked = rows(read(ROOT, "cmake/libraries.cmake"), /^need_\w+\((\S+) ([\d.]+)/gm);
  assert.ok(asked.length > 10);
  assert.deepEqual(rows(read(ROOT, "docs/development.md"), /^\| (\S+) \| ([\d.]+) \|$/gm), asked);
});

/** Nettle 3, given the two changes of Nettle 4's interface that reach onsale. */
const NETTLE_4 = `
#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <nettle/version.h>
#if NETTLE_VERSION_MAJOR < 4
#undef NETTLE_VERSION_MAJOR
#undef sha256_digest
#undef hmac_sha256_digest
#undef base64_decode_update
#define NETTLE_VERSION_MAJOR 4
#define sha256_digest(context, out) nettle_sha256_digest(context, 32, out)
#define hmac_sha256_digest(context, out) nettle_hmac_sha256_digest(context, 32, out)
#define base64_decode_update(context, capacity, out, size, text) \\
    (*(capacity) >= (size) * 3 / 4 && nettle_base64_decode_update(context, capacity, out, size, text))
#endif`;

/** Prints a slip, when it expires, and the first number that solves it as a challenge. */
const SLIPS = `
#include "gate/challenge.h"
#include <stdio.h>
void log_write(void) {}
int main(void) {
    struct slip_terms terms = {.secret = SLICE("secret"), .sale_name = SLICE("tour")};
    struct buffer slip = {0};
    slip_write(&slip, &terms, 5000, "1234567");
    char solution[16];
    int number = 0;
    do sprintf(solution, "%d", number++);
    while (!work_is_done(buffer_slice(&slip), slice_of(solution), 8));
    long expires_ms = slip_expires_ms(buffer_slice(&slip), &terms);
    printf("%s %ld %s", buffer_text(&slip), expires_ms, solution);
    buffer_free(&slip);
}`;

test("Nettle 4 gives the same slips as Nettle 3, with no write past a short digest", (t) => {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, "nettle4.h"), NETTLE_4);
  writeFileSync(join(folder, "slips.c"), SLIPS);
  const base = "base64 buffer check error memory sha256 slice".split(" ");
  const sources = ["gate/challenge", "gate/base64url", ...base.map((name) => `base/${name}`)].map(
    (name) => join(ROOT, "src", `${name}.c`),
  );
  const [three, four] = [[], ["-include", "nettle4.h"]].map((header) => {
    const flags = ["-D_GNU_SOURCE", "-fsanitize=address", "-static-libasan", `-I${ROOT}/src`];
    const args = [
      ...flags,
      ...header,
      "slips.c",
      ...sources,
      "-lnettle",
      "-lcrypto",
      "-o",
      "slips",
    ];
    execFileSync("gcc", args, { cwd: folder });
    return execFileSync(join(folder, "slips"), { encoding: "utf8" });
  });
  assert.match(three, /^[\w-]{32} 5000 \d+$/);
  assert.equal(four, three);
});

test("only two files call the functions that Nettle 4 changed", () => {
  const changed = /\b((hmac_)?(sha|md)\w+_digest|base(16|64)_decode_update)\(/;
  const callers = readdirSync(join(ROOT, "src"), { recursive: true }).filter(
    (path) => /\.[ch]$/.test(path) && changed.test(read(ROOT, "src", path)),
  );
  assert.deepEqual(callers.sort(), ["base/base64.c", "base/sha256.c"]);
});
