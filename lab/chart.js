// @ts-check
// The README's bar chart, as SVG.
import { ONSALES } from "./onsale.js";
import { PEERS } from "./peers.js";
import { STRATEGIES } from "./strategies.js";
import { figure } from "./terminal.js";

/** @typedef {{name: string, rate: number, oversold: number}} Bar */

const [WIDTH, MARGIN, TOP, ROW, BARS_LEFT, LONGEST_BAR] = [800, 24, 62, 24, 244, 460];

/** @type {{title: string, style: string, members: Record<string, {label: string}>}[]} */
const GROUPS = [
  { title: "Strategies on PostgreSQL", style: "usual", members: STRATEGIES },
  { title: "Redis alone", style: "usual", members: PEERS },
  { title: "onsale", style: "ours", members: ONSALES },
];

// It has a background of its own, since a page's theme need not be the system's.
const STYLE = `<style>
  svg { --paper: #fff; --edge: #d1d9e0; --ink: #1f2328; --soft: #59636e;
    --usual: #8c959f; --ours: #0969da; --wrong: #cf222e; }
  @media (prefers-color-scheme: dark) {
    svg { --paper: #0d1117; --edge: #3d444d; --ink: #f0f6fc; --soft: #9198a1;
      --usual: #6e7681; --ours: #4493f8; --wrong: #ff7b72; }
  }
  text { font: 14px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: var(--ink); }
  .paper { fill: var(--paper); stroke: var(--edge); }
  .title { font-size: 18px; font-weight: 600; }
  .group { font-weight: 600; }
  .note { font-size: 13px; fill: var(--soft); }
  .usual { fill: var(--usual); }
  .ours { fill: var(--ours); }
  .wrong { fill: var(--wrong); }
</style>`;

/** @type {(x: number, y: number, words: string, style?: string) => string} */
const text = (x, y, words, style = "") =>
  `<text x="${x}" y="${y}"${style && ` class="${style}"`}>${words}</text>`;

/** @type {(bar: Bar, label: string, style: string, y: number, top: number) => string[]} */
function drawBar({ rate, oversold }, label, style, y, top) {
  const length = Math.max(1, Math.round((LONGEST_BAR * rate) / top));
  const warning = oversold ? `<tspan class="wrong"> oversold ${figure(oversold)}</tspan>` : "";
  const shape = `x="${BARS_LEFT}" y="${y - 13}" width="${length}" height="16" rx="2"`;
  return [
    text(MARGIN + 12, y, label),
    `<rect ${shape} class="${oversold ? "wrong" : style}"/>`,
    text(BARS_LEFT + length + 8, y, figure(Number(rate.toPrecision(3))) + warning),
  ];
}

/**
 * @param {Bar[]} bars
 * @param {string} conditions
 */
export function drawChart(bars, conditions) {
  const top = Math.max(...bars.map(({ rate }) => rate));
  const parts = [];
  let y = TOP;
  for (const { title, style, members } of GROUPS) {
    const own = bars.filter(({ name }) => name in members);
    if (own.length > 0) parts.push(text(MARGIN, (y += ROW + 8), title, "group"));
    for (const bar of own)
      parts.push(...drawBar(bar, members[bar.name].label, style, (y += ROW), top));
  }
  const height = y + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${height}">`,
    STYLE,
    `<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6" class="paper"/>`,
    text(MARGIN, 36, "Successful orders a second, all on one item", "title"),
    text(MARGIN, 58, conditions, "note"),
    ...parts,
    "</svg>\n",
  ].join("\n");
}
