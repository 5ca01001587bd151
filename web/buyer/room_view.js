// Draws the waiting room. Its figures change often, so they are outside the live region.

import { availableOf, basketLines, inStock, itemOf, stockOf } from "./basket.js";
import { byId, setPairs, setText, show } from "./dom.js";
import { language, say } from "./language.js";
import { draft, model } from "./model.js";
import { parts } from "./parts.js";
import { canJoinEarly, join, leave, WAITING_VIEWS } from "./room.js";
import "./room_words.js";
import { sale } from "./sale.js";
import { session } from "./session.js";

const plainTitle = document.title;

/** @param {number} seconds */
const formatWait = (seconds) => say("minutes", seconds < 60 ? "< 1" : Math.round(seconds / 60));

/**
 * The state rounds each stock of ten or more down.
 * @param {string[]} wanted
 */
function formatLeft(wanted) {
  const items = model.state.items.filter(({ id }) => !wanted.length || wanted.includes(id));
  const units = items.reduce((sum, { left }) => sum + left, 0);
  return units.toLocaleString(language) + (items.some(({ left }) => left > 9) ? "+" : "");
}

/** @param {string} view */
function figuresOf(view) {
  const { place } = model;
  if (!place?.position || ![...WAITING_VIEWS, "paused"].includes(view)) return [];
  const position = [say("position"), place.position.toLocaleString(language)];
  if (view !== "waiting") return [position];
  const wait = place.wait_seconds ? [[say("wait"), formatWait(place.wait_seconds)]] : [];
  return [position, ...wait, [say("remaining"), formatLeft(place.items)]];
}

/** @param {string} id */
const nameOfItem = (id) => itemOf(id)?.name ?? id;

/**
 * What the place waits for, or what is kept for its turn.
 * @param {string} view
 */
function wantText(view) {
  const { place } = model;
  if (!place) return "";
  const wanted = place.items.filter(stockOf);
  if (WAITING_VIEWS.includes(view))
    return wanted.length ? say("waitingFor", wanted.map(nameOfItem).join(" / ")) : "";
  if (!place.promised || !["admitted", "otherChoice"].includes(view)) return "";
  const lines = place.promised.lines.map((line) => `${nameOfItem(line.item)} × ${line.quantity}`);
  return say("kept", lines.join(" / ") || place.promised.quantity);
}

/** @param {string} view */
function warningText(view) {
  const { place } = model;
  const tooMany = view === "admitted" && basketLines().find((line) => !inStock(line));
  if (tooMany) return say("atMost", `${nameOfItem(tooMany.item)} × ${availableOf(tooMany.item)}`);
  if (["admitted", "standby"].includes(view)) return say(place?.spare ? "spare" : "");
  if (!WAITING_VIEWS.includes(view) || !place) return "";
  if (place.items.length && !place.items.some(stockOf)) return say("withdrawn");
  return say(place.unlikely && view !== "soldOutListed" ? "unlikely" : "");
}

byId("place").onclick = () => {
  if (!draft.queuing) join();
  else if (confirm(say("sureToLeave"))) leave();
};

parts.push({
  draw(view) {
    setPairs("figures", figuresOf(view), ["dt", "dd"]);

    // While the main button is a presale's, this one joins the draw.
    const mayJoin = ["invited", "presale", "presaleGone"].includes(view) && canJoinEarly();
    const isEarly = mayJoin || ["countdown", "draw"].includes(view);
    const method = view === "draw" ? "shuffle" : sale.queue?.method;
    setText(byId("hint"), isEarly ? say(`${method}`) : "");
    setText(byId("want"), wantText(view));
    setText(byId("warning"), warningText(view));
    const isOver = ["processing", "won", "ended", "loading"].includes(view);
    show("place", mayJoin || (session.token && draft.queuing && !isOver));
    setText(byId("place"), say(draft.queuing ? "leave" : "join"));

    const title = view === "admitted" ? `${say(view)} · ${plainTitle}` : plainTitle;
    if (document.title !== title) document.title = title;
  },
});
