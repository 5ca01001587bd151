import assert from "node:assert/strict";
import { Command } from "./command.js";

/** A small `onsale bench` against `server`. `flags` maps names to values. */
export function startBench(server, flags, options) {
  const all = {
    url: server.url,
    admin: server.adminUrl,
    seconds: 1,
    connections: 8,
    hammerers: 0,
    json: "-",
    ...flags,
  };
  const words = Object.entries(all).flatMap(([name, value]) => [`--${name}`, String(value)]);
  return new Command(["bench", ...words], options);
}

/** Waits for its end, after sending `signal` if given, and gives its JSON. */
export async function reportOf(command, { signal, code = 0 } = {}) {
  const result = await command.finish(signal);
  assert.equal(result.code, code, result.stderr);
  return JSON.parse(result.stdout);
}
