// Draws the waiting room. Its figures change often, so they are outside the live region.

import { byId, setPairs, setText, show } from "./dom.js";
import { language, say } from "./language.js";
import { draft, model } from "./model.js";
import { parts } from "./parts.js";
import { canJoinEarly, join, leave } from "./room.js";
import { sale } from "./sale.js";
import { session } from "./session.js";

const plainTitle = document.title;

/** @param {number | null | undefined} seconds */
const formatWait = (seconds) =>
  seconds ? say("minutes", seconds < 60 ? "< 1" : Math.round(seconds / 60)) : "–";

/** The state rounds each stock of ten or more down. */
function formatLeft() {
  const { items } = model.state;
  const units = items.reduce((sum, { left }) => sum + left, 0);
  return units.toLocaleString(language) + (items.some(({ left }) => left > 9) ? "+" : "");
}

/** @param {string} view */
function figuresOf(view) {
  const { place } = model;
  if (!place?.position || !["waiting", "listed", "paused"].includes(view)) return [];
  const position = [say("position"), place.position.toLocaleString(language)];
  if (view !== "waiting") return [position];
  return [
    position,
    [say("wait"), formatWait(place.wait_seconds)],
    [say("remaining"), formatLeft()],
  ];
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
    setText(byId("hint"), isEarly ? say(`${sale.queue?.method}`) : "");
    const isOver = ["processing", "won", "ended", "sold_out", "loading"].includes(view);
    show("place", mayJoin || (session.token && draft.queuing && !isOver));
    setText(byId("place"), say(draft.queuing ? "leave" : "join"));

    const title = view === "admitted" ? `${say(view)} · ${plainTitle}` : plainTitle;
    if (document.title !== title) document.title = title;
  },
});
