// Keeps the token good for the opening, a place and a hold, by a trip to the shop and straight back.

import { serverNow } from "./clock.js";
import { draft, model, orderThatIs, untilOpeningMs } from "./model.js";
import { sale, shopLink } from "./sale.js";
import { recall, remember, session, signOut } from "./session.js";
import { refreshOrders } from "./watch.js";

/** No trip starts this close to the opening, since a slow one would miss it. */
const QUIET_MS = 30e3;
/** A token should outlast the opening by this long. */
const RUSH_MS = 600e3;
/** The least time between two trips. */
const REST_MS = 60e3;

/** Where in a spell of time this page acts, so that the crowd is spread all over it. */
const pageShare = Math.random();
const expiresMs = session.claims.exp * 1000;
/** @type {{expiresMs: number, nowMs: number} | null} */
const lastTrip = recall("renewal");
let hasLeft = false;
let neededSinceMs = 0;
let checkIsAhead = false;

/** @param {number} nowMs */
function isRenewalDue(nowMs) {
  const counting = model.state.phase === "scheduled";
  const opensMs = nowMs + untilOpeningMs();
  const heldUntilMs = Date.parse(`${orderThatIs("held")?.expires_at}`) || nowMs;
  // Those who have lost need no token, and they are the crowd.
  const needed = counting
    ? expiresMs < opensMs + RUSH_MS && nowMs < opensMs - QUIET_MS
    : draft.queuing || (draft.holding && expiresMs < heldUntilMs);
  if (!needed) return false;

  neededSinceMs ||= nowMs;
  const issuedMs = session.claims.iat * 1000 || lastTrip?.nowMs || 0;
  const lifeMs = expiresMs - (issuedMs || neededSinceMs);
  const lastMs = Math.min(expiresMs - 10e3, counting ? opensMs - QUIET_MS : Infinity);
  // A winner is left in peace for as long as can be.
  const firstMs = lastMs - Math.min(lifeMs / 2, counting ? Infinity : REST_MS);
  // The next token would be little better than one that was issued within the spell.
  if (issuedMs > firstMs) return false;
  const fromMs = Math.max(firstMs, neededSinceMs);
  return nowMs > fromMs + pageShare * Math.max(lastMs - fromMs, 2000);
}

/** @param {number} nowMs */
function renew(nowMs) {
  // One trip for each expiry: the shop may send back the same token, or none.
  if (lastTrip && (expiresMs <= lastTrip.expiresMs || nowMs < lastTrip.nowMs + REST_MS)) return;
  hasLeft = true;
  remember("renewal", { expiresMs, nowMs });
  // Without storage the choices would be lost, and nothing would stop a loop.
  if (recall("renewal")?.nowMs === nowMs) {
    location.href = `${shopLink(sale.login_url, { renew: "1" })}`;
  }
}

/** Call several times a second. */
export function tendToken() {
  const nowMs = serverNow();
  if (!isFinite(nowMs)) return;
  const untilMs = untilOpeningMs();
  // Better to learn of a useless token during the countdown than at the tap.
  const lateMs = untilMs > 0 && untilMs < QUIET_MS ? untilMs : 0;
  if (session.token && nowMs + lateMs > expiresMs) signOut();

  // Showing the token again shortly before the opening also leaves it in the server's cache.
  const isEarly = untilMs > 5e3 + pageShare * 55e3;
  if (checkIsAhead && !isEarly && untilMs > 0) refreshOrders();
  checkIsAhead = isEarly;

  const busy = hasLeft || model.leaving || (draft.attempt && session.token);
  if (sale.login_url && !draft.isGuest && !busy && isRenewalDue(nowMs)) renew(nowMs);
}
