// The buyer's place in the waiting room: joining, leaving, and which view follows from it.

import { changed, draft, model, saveDraft } from "./model.js";
import { asBuyer, insist } from "./network.js";
import { coolDown, enter, learnRefusal } from "./ordering.js";
import { parts } from "./parts.js";
import { sale, salePath } from "./sale.js";
import { session } from "./session.js";
import { refreshOrders, refreshState } from "./watch.js";

const queuePath = `${salePath}/queue`;
let isJoining = false;
let placeKnownMs = 0;

/**
 * @param {import("./model.js").Place | null} place
 * @param {number} sentMs Replies can overtake each other, and a place has no version.
 */
function learnPlace(place, sentMs = performance.now()) {
  if (sentMs < placeKnownMs) return;
  placeKnownMs = sentMs;
  // An admission means that there is stock, which the last state may not show.
  const isLetIn = place?.status === "admitted" && model.place?.status !== "admitted";
  if (isLetIn && !model.isStreaming) refreshState();
  model.place = place;
  draft.queuing = !!place && place.status !== "lapsed" && model.state.phase !== "closed";
  saveDraft();
}

export async function join() {
  if (isJoining) return;
  isJoining = true;
  model.atLimit = false;
  const { ok, body } = await enter(() => queuePath);
  isJoining = false;
  // The same button may now order, under a finger that is still tapping.
  coolDown();
  if (ok) {
    learnPlace(body);
    refreshOrders();
  } else if (body?.code === "sold_out") {
    model.note = "sold_out";
    refreshState();
  } else if (body) {
    learnRefusal(body);
  }
  changed();
}

export async function leave() {
  const { ok } = await insist(() => asBuyer(queuePath, "DELETE"));
  if (ok) learnPlace(model.place && { ...model.place, status: "lapsed" });
  changed();
}

export const canJoinEarly = () =>
  !!session.token && !draft.queuing && sale.queue?.method === "shuffle";

/** @param {string} view */
function roomView(view) {
  if (view === "ended" && model.state.phase === "sold_out") return "sold_out";
  if (!session.token || !["countdown", "open", "allHeld"].includes(view)) return;
  const { place } = model;
  if (place?.status === "waiting" && !place.position) return "draw";
  if (view === "countdown") return place?.status === "waiting" ? "waiting" : view;
  if (place?.status === "lapsed") return "lapsed";
  if (view === "allHeld") return place ? "listed" : "listOpen";
  return place?.status ?? "entrance";
}

/** @type {Record<string, string>} */
const JOIN_WORDS = { entrance: "join", listOpen: "joinList", lapsed: "rejoin" };

parts.push({
  learnPlace,
  view: roomView,
  action(view) {
    const word = view === "countdown" && canJoinEarly() ? "join" : JOIN_WORDS[view];
    if (word) return isJoining ? { word: "joining" } : { word, run: join };
    return ["draw", "waiting", "listed"].includes(view) && { word: "notYet" };
  },
  dueMs(view) {
    if (view === "draw") return Date.parse(model.state.opens_at);
    return view === "admitted" && Date.parse(`${model.place?.expires_at}`);
  },
  pollMs: () => !!session.token && draft.queuing && (model.place?.poll_seconds ?? 1) * 1000,
  refused({ code }) {
    if (code === "not_admitted") refreshOrders();
    return code === "not_admitted";
  },
});
