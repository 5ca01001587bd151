// Requests, and how long to wait between them.

import { apiOrigin } from "./sale.js";
import { session, signOut } from "./session.js";

/** After this many failures in a row, the page shows "ended" while it goes on trying. */
export const PATIENCE = 4;

/**
 * From `ms` to half as much again, so that pages that started together drift apart.
 * @param {number} ms
 */
export const jitter = (ms) => ms * (1 + Math.random() / 2);

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Not crypto.randomUUID, which is missing on plain http. */
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * A URL that nobody has asked for before, so that not even a cache that ignores tokens and
 * Cache-Control can answer it with an old reply, or with another buyer's.
 * @param {string} path
 */
export const uncached = (path) => `${path}${path.includes("?") ? "&" : "?"}v=${randomId()}`;

/**
 * @typedef {{body?: any, ok?: boolean, retryMs: number, isLimited?: boolean}} Reply Without a body,
 *   nothing is known: the request may or may not have had its effect, and is to be sent again.
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Reply>}
 */
export async function request(path, options) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), 8000);
  let retryMs = 0;
  try {
    const reply = await fetch(apiOrigin + path, { ...options, signal: abort.signal });
    retryMs = Math.min(Number(reply.headers.get("Retry-After")) || 0, 300) * 1000;
    if (reply.status === 401) signOut();
    if (reply.status === 429) return { retryMs, isLimited: true };
    if (reply.status < 500 && reply.status !== 408) {
      return { body: reply.status === 204 || (await reply.json()), ok: reply.ok, retryMs };
    }
  } catch {
    // A dead network, or a proxy's own error page.
  }
  return { retryMs };
}

/** @returns {Record<string, string>} */
export const bearer = () => (session.token ? { Authorization: `Bearer ${session.token}` } : {});

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 */
export const asBuyer = (path, method = "GET", body, headers) =>
  request(method === "GET" ? uncached(path) : path, {
    method,
    body: JSON.stringify(body),
    headers: {
      ...bearer(),
      "Content-Type": "application/json",
      ...headers,
    },
  });

/**
 * @param {Reply} reply
 * @param {number} failures
 */
export const backOff = (reply, failures) =>
  jitter(Math.max(reply.retryMs, Math.min(200 * 2 ** failures, 8000)));

/**
 * Sends until there is an answer. Gives no body only if the buyer has been signed out.
 * @param {() => Promise<Reply>} send
 * @param {(failures: number, reply: Reply) => void} [onFailure]
 * @returns {Promise<Reply>}
 */
export async function insist(send, onFailure) {
  for (let failures = 1; ; failures++) {
    const reply = await send();
    if (!session.token) return { retryMs: 0 };
    if (reply.body) return reply;
    onFailure?.(failures, reply);
    await sleep(backOff(reply, failures));
  }
}

/**
 * Runs `job` for ever, waiting as long as it says in between.
 * @param {() => Promise<number>} job
 * @returns {() => void} Runs it now, or once more as soon as it has finished.
 */
export function repeat(job) {
  /** @type {(value?: unknown) => void} */
  let wake;
  (async () => {
    for (;;) {
      const woken = new Promise((resolve) => (wake = resolve));
      await Promise.race([sleep(await job()), woken]);
    }
  })();
  return () => wake();
}
