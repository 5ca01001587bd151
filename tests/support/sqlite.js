import { execFileSync } from "node:child_process";

/** Runs statements on a file behind onsale's back, and gives what sqlite3 prints. */
export function sqlite(file, sql) {
  const options = { input: sql, encoding: "utf8", maxBuffer: Infinity };
  return execFileSync("sqlite3", ["-bail", "-init", "/dev/null", file], options).trim();
}
