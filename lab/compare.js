// @ts-check
// Runs the usual strategies, the peers and onsale under one ramp. See docs/lab.md.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { expectOnly, session } from "../bench/rig.js";
import { drawChart } from "./chart.js";
import { durablePostgres } from "./stores.js";
import { STRATEGIES } from "./strategies.js";
import {
  interleave,
  orderFile,
  oversold,
  runOn,
  sendOrders,
  startSystem,
  SYSTEMS,
} from "./systems.js";
import { countOf, figure, oneOf, printRow, readCommandLine } from "./terminal.js";

const USAGE = `usage: node lab/compare.js [OPTION]...
  --systems A,B   Only these (default: all)
  --seconds N     The length of the ramp (default: 5)
  --rounds N      Runs them all N times over, and shows each one's middle run (default: 1)
  --stock N       Units on sale (default: 5000000)
  --pools N,N     The pool sizes that each strategy tries (default: 2,4,16,32,64)
  --chart FILE    Where to draw the chart (default: docs/images/compare.svg, if no option is given)`;

const USERS = { first: 50, last: 400 };
const SWEEP_SECONDS = 1;
/** The first guess at how many requests to make ready, for each second of the ramp. */
const REQUESTS_A_SECOND = 250_000;

const plan = readCommandLine(
  USAGE,
  ["systems", "seconds", "rounds", "stock", "pools", "chart"],
  (values, words) => {
    assert.ok(words.length === 0, `Unexpected "${words[0]}".`);
    const { systems, seconds = "5", stock = "5000000", pools = "2,4,16,32,64", chart } = values;
    const [all, isWhole] = [Object.keys(SYSTEMS), Object.keys(values).length === 0];
    return {
      systems: systems?.split(",").map((name) => oneOf(name, all)) ?? all,
      seconds: countOf(seconds, 60),
      rounds: countOf(values.rounds ?? "1", 99),
      stock: countOf(stock, 100_000_000),
      pools: pools.split(",").map((size) => countOf(size, 256)),
      chart: isWhole ? new URL("../docs/images/compare.svg", import.meta.url) : chart,
    };
  },
);

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {number} [pool]
 * @property {import("./systems.js").Report} report
 * @property {number} rate Successful orders a second.
 * @property {number} conflicts
 * @property {number} oversold
 */

/** One PostgreSQL and one file of requests, for all the systems. */
class Track {
  /**
   * @param {import("./stores.js").Scope} t
   * @param {import("./stores.js").Postgres} postgres
   */
  constructor(t, postgres) {
    this.t = t;
    this.postgres = postgres;
    this.requests = REQUESTS_A_SECOND * plan.seconds;
    this.file = orderFile(t, this.requests);
  }

  /**
   * A run that uses up the requests has missed the top of the ramp, so it is run again with more.
   * @param {string} name
   * @param {number} seconds
   * @param {number} [pool]
   * @returns {Promise<Result>}
   */
  async run(name, seconds, pool) {
    for (;;) {
      const result = await session((/** @type {any} */ t) => this.#ramp(t, name, seconds, pool));
      if (result.report.answered < this.requests) return result;
      this.requests = Math.ceil(1.3 * result.report.perSecond * seconds);
      this.file = orderFile(this.t, this.requests);
    }
  }

  /** @type {(t: any, name: string, seconds: number, pool?: number) => Promise<Result>} */
  async #ramp(t, name, seconds, pool) {
    const system = await startSystem(t, name, { stock: plan.stock, postgres: this.postgres, pool });
    const ramp = { connections: USERS.last, seconds, flags: ["--ramp", USERS.first] };
    const report = expectOnly(await sendOrders(system, this.file, ramp), 201, 409);
    const { sold_out = 0, conflict = 0 } = report.codes;
    const granted = report.statuses[201] ?? 0;
    assert.equal(granted + sold_out + conflict, report.answered, JSON.stringify(report));
    return {
      name,
      pool,
      report,
      rate: granted / report.seconds,
      conflicts: conflict + ((await system.retries?.()) ?? 0),
      oversold: await oversold(system, granted),
    };
  }
}

/** @param {Result[]} results */
const ranked = (results) => [...results].sort((a, b) => b.rate - a.rate);

/** @param {Result[]} results */
const fastest = (results) => ranked(results)[0];

/** @param {Track} track */
async function choosePools(track) {
  const names = plan.systems.filter((name) => name in STRATEGIES);
  const chosen = Object.fromEntries(names.map((name) => [name, plan.pools[0]]));
  if (names.length === 0 || plan.pools.length === 1) return chosen;

  printRow("Orders/s, by pool", plan.pools.map(String));
  for (const name of names) {
    const trials = [];
    for (const pool of plan.pools) trials.push(await track.run(name, SWEEP_SECONDS, pool));
    const rates = trials.map(({ rate }) => figure(rate));
    printRow(name, rates);
    chosen[name] = Number(fastest(trials).pool);
  }
  console.log();
  return chosen;
}

/** @type {Record<string, (result: Result) => string>} */
const COLUMNS = {
  pool: ({ pool }) => `${pool ?? ""}`,
  "orders/s": ({ rate }) => figure(rate),
  "requests/s": ({ report }) => figure(report.perSecond),
  "p95 ms": ({ report }) => figure(report.p95, 1),
  "p99 ms": ({ report }) => figure(report.p99, 1),
  conflicts: ({ conflicts }) => figure(conflicts),
  "sold out": ({ report }) => figure(report.codes.sold_out ?? 0),
  oversold: (result) => figure(result.oversold),
};

/** @param {Result[]} results */
function printRatios(results) {
  const ours = results.find(({ name }) => name === "onsale_on_postgres");
  const sound = results.filter(({ name }) => name in STRATEGIES && !STRATEGIES[name].oversells);
  const rivals = {
    "the best SQL strategy": fastest(sound.filter(({ name }) => !STRATEGIES[name].usesRedis)),
    "the best that adds Redis": fastest(sound.filter(({ name }) => STRATEGIES[name].usesRedis)),
  };
  console.log();
  for (const [what, rival] of Object.entries(rivals)) {
    if (!ours || !rival) continue;
    const times = figure(ours.rate / rival.rate, 1);
    console.log(`onsale on PostgreSQL takes ${times} times the orders of ${what}, ${rival.name}.`);
  }
}

/** @param {Result} result */
function judge({ name, pool, oversold }) {
  // On one connection, even the unguarded strategy has nobody to race.
  const isExpected = Boolean(STRATEGIES[name]?.oversells) && pool !== 1;
  if (isExpected === oversold > 0) return;
  console.error(isExpected ? `${name} was not caught overselling.` : `${name} oversold.`);
  process.exitCode = 1;
}

runOn([...cpus().keys()].filter((core) => core !== 1));
await session(async (/** @type {import("./stores.js").Scope} */ t) => {
  const track = new Track(t, await durablePostgres(t));
  const pools = await choosePools(track);
  const conditions =
    `${USERS.first} to ${USERS.last} users over ${plan.seconds} s, ` +
    `${figure(plan.stock)} in stock, every order synced to disk`;
  console.log(conditions);
  printRow("", Object.keys(COLUMNS));
  const results = [];
  const measure = (/** @type {string} */ name) => track.run(name, plan.seconds, pools[name]);
  for await (const [name, runs] of interleave(plan.systems, plan.rounds, measure)) {
    runs.forEach(judge);
    const result = ranked(runs)[Math.floor(runs.length / 2)];
    const cells = Object.values(COLUMNS).map((cell) => cell(result));
    printRow(name, cells);
    results.push(result);
  }
  printRatios(results);
  if (plan.chart) writeFileSync(plan.chart, drawChart(results, conditions));
});
