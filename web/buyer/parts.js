// The waiting room, presales and the gate are parts, bundled only into the pages that use them
// (cmake/pages.cmake). Each adds itself here, and nothing that every page has may import one.

/**
 * @typedef {{word: string, run?: () => void, url?: string}} Action With neither, the button is grey.
 * @typedef {{code: string, verify_url?: string}} Problem
 * @typedef {object} Part
 * @property {(view: string) => string | false | undefined} [view] Replaces the view so far.
 * @property {(view: string) => Action | false | undefined} [action] For the main button.
 * @property {(view: string) => number | false | undefined} [dueMs] What the timer counts down to.
 * @property {(view: string) => void} [draw]
 * @property {() => object | Promise<object>} [headers] For an order, or for joining.
 * @property {(reply: import("./network.js").Reply) => void} [entered] Sees each reply to those.
 * @property {(problem: Problem) => boolean} [refused] True if the part has dealt with it.
 * @property {(place: import("./model.js").Place | null, sentMs: number) => void} [learnPlace]
 * @property {() => number | false | undefined} [pollMs] How soon to ask about the buyer again.
 */

/** @type {Part[]} */
export const parts = [];

/**
 * The first answer that any part gives.
 * @template T
 * @param {(part: Part) => T | false | undefined} ask
 */
export const askParts = (ask) => parts.map(ask).find(Boolean) || undefined;
