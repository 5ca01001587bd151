// @ts-check
// The drivers' command lines and tables.
import { parseArgs } from "node:util";

/**
 * Reads options that each take a value. Whatever `interpret` throws is shown with the usage.
 * @template T
 * @param {string} usage
 * @param {string[]} names
 * @param {(values: Record<string, string | undefined>, words: string[]) => T} interpret
 * @returns {T}
 */
export function readCommandLine(usage, names, interpret) {
  const type = /** @type {const} */ ("string");
  const options = Object.fromEntries(names.map((name) => [name, { type }]));
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return interpret(values, positionals);
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n\n${usage}`);
    process.exit(2);
  }
}

/**
 * @param {string} word
 * @param {number} most
 */
export function countOf(word, most) {
  if (/^[1-9]\d*$/.test(word) && Number(word) <= most) return Number(word);
  throw new Error(`"${word}" is not a whole number from 1 to ${most}.`);
}

/**
 * @param {string | undefined} word
 * @param {string[]} choices
 */
export function oneOf(word = "", choices) {
  if (choices.includes(word)) return word;
  throw new Error(`"${word}" is not one of: ${choices.join(", ")}.`);
}

/** @param {number} number */
export function figure(number, places = 0) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return number.toLocaleString("en", digits);
}

/**
 * @param {string} name
 * @param {string[]} cells
 */
export function printRow(name, cells) {
  console.log(name.padEnd(19) + cells.map((cell) => cell.padStart(11)).join(""));
}
