// Small helpers for a page that is drawn again several times a second.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Typed as inputs, whose members the page's other controls share as far as it uses them.
 * @param {string} selector
 * @param {ParentNode} root
 */
export const all = (selector, root = document) =>
  /** @type {HTMLInputElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * Writes only what differs, because screen readers repeat whatever is written to a live region.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id
 * @param {unknown} shown
 */
export function show(id, shown) {
  byId(id).hidden = !shown;
}

/**
 * Fills an element with one div for each pair of texts.
 * @param {string} id
 * @param {string[][]} pairs
 * @param {string[]} tags The elements that hold the first and the second text.
 */
export function setPairs(id, pairs, tags, className = "") {
  const parent = byId(id);
  if (parent.textContent === pairs.flat().join("")) return;
  parent.replaceChildren();
  for (const pair of pairs) {
    const row = parent.appendChild(document.createElement("div"));
    row.className = className;
    tags.forEach((tag, i) => setText(row.appendChild(document.createElement(tag)), pair[i]));
  }
}
