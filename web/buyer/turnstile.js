// Cloudflare's Turnstile widget, which shows itself only if it wants something of the buyer.

import { byId } from "./dom.js";
import { solvers } from "./challenge.js";

const TURNSTILE_URL = "https://challenges.cloudflare.com/turnstile/v0/api.js?render=explicit";

/** @returns {{render: (into: Element, options: object) => string, remove: (id: string) => void}} */
const turnstileApi = () => /** @type {any} */ (window).turnstile;

const loadTurnstile = () =>
  new Promise((settle) => {
    const script = document.createElement("script");
    document.head.append(
      Object.assign(script, { src: TURNSTILE_URL, onload: settle, onerror: settle }),
    );
  });

solvers.turnstile = async ({ site_key, challenge }) => {
  if (!turnstileApi()) await loadTurnstile();
  if (!turnstileApi()) return;
  let widget = "";
  // After an error or a timeout, the widget tries again by itself.
  const token = await new Promise((callback) => {
    const options = { sitekey: site_key, cData: challenge, appearance: "interaction-only" };
    widget = turnstileApi().render(byId("widget"), { ...options, callback });
  });
  turnstileApi().remove(widget);
  return token;
};
