// Who the buyer is, and what this tab remembers across a reload.

import { sale } from "./sale.js";

/**
 * Storage may be blocked or full. The page then works as well, until it is reloaded.
 * @param {string} name
 */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage[`onsale/${sale.id}/${name}`]);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    sessionStorage[`onsale/${sale.id}/${name}`] = JSON.stringify(value);
  } catch {
    // See recall.
  }
}

const tokenInUrl = () => new URLSearchParams(location.hash.slice(1)).get("token");

/**
 * The claims only fill in the form and name what is stored. It is the server that checks them.
 * @returns {{token?: string, claims: Record<string, any>}}
 */
function readSession() {
  const token = tokenInUrl() ?? recall("token");
  history.replaceState(null, "", location.href.split("#")[0]);
  remember("token", token);
  try {
    // Anything but a JWT fails here, and so never reaches a header.
    const payload = token.match(/^[\w-]+\.([\w-]+)\.[\w-]+$/)[1];
    const bytes = atob(payload.replace(/-/g, "+").replace(/_/g, "/"));
    const json = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
    return { token, claims: { ...JSON.parse(json) } };
  } catch {
    return { claims: {} };
  }
}

export const session = readSession();

// A token for a page that is already open arrives without a load.
addEventListener("hashchange", () => tokenInUrl() && location.reload());

export function signOut() {
  delete session.token;
  remember("token", null);
}
