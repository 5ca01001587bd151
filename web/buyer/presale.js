// Presales: the countdown to one that the buyer is invited to, its access code, and ordering in it.

import { access, askAccess } from "./access.js";
import { serverNow } from "./clock.js";
import { all, byId, setText, show } from "./dom.js";
import { say } from "./language.js";
import { changed, draft, model, saveDraft } from "./model.js";
import { parts } from "./parts.js";
import { sale } from "./sale.js";
import "./sale_words.js";
import { session } from "./session.js";
import { refreshState } from "./watch.js";
import { WORDS } from "./words.js";

Object.assign(WORDS, {
  invited: ["Your presale is coming", "您已獲邀參加預售", "您已获邀参加预售"],
  invitedText: WORDS.countdownText,
  presale: ["Your presale is open", "預售進行中", "预售进行中"],
  presaleText: WORDS.openText,
  presaleGone: ["The presale is all taken", "預售名額已滿", "预售名额已满"],
  presaleGoneText: ["The general sale opens #", "# 全面開賣", "# 正式开售"],
  code: ["Have an access code?", "有預售代碼嗎？", "有预售码吗？"],
  unlock: ["Apply", "套用", "使用"],
  wrongCode: [
    "That code opens no further presale.",
    "此代碼沒有可用的預售。",
    "该预售码没有可用的预售。",
  ],
});

/** The presales that the buyer is invited to and that are not over, earliest first. */
const invitations = (ids = access.presales) =>
  (sale.presales ?? [])
    .filter(({ id, closes_at }) => ids.includes(id) && !(Date.parse(`${closes_at}`) < serverNow()))
    .sort((a, b) => Date.parse(a.opens_at) - Date.parse(b.opens_at));

/** @param {{id: string}} presale Has no units left, not even 0, unless it is open. */
const unitsLeft = ({ id }) => model.state.presales?.find((open) => open.id === id)?.left;

const nextPresale = () => invitations().find((presale) => unitsLeft(presale) === undefined);

let codeVerdict = "";

/** @param {string} code */
async function tryCode(code) {
  codeVerdict = "";
  const { ok, body } = await askAccess(code);
  if (ok && invitations(body.presales).some(({ id }) => !access.presales.includes(id))) {
    access.presales = body.presales;
    draft.code = code;
    saveDraft();
    refreshState();
    byId("heading").focus();
  } else {
    codeVerdict = "wrongCode";
  }
  changed();
}

/** Absent if no presale has a code. */
const [codeForm] = all("#unlock");
codeForm?.addEventListener("submit", (event) => {
  event.preventDefault();
  tryCode(all("#code")[0].value.trim());
});

/** Only the state lights the button, so it has to be asked for when the presale opens. */
function watchNextPresale() {
  const opensMs = Date.parse(`${nextPresale()?.opens_at}`) || Infinity;
  if (opensMs < model.presaleMs) refreshState();
  model.presaleMs = opensMs;
}

parts.push({
  view(view) {
    if (view !== "countdown" || !session.token) return;
    if (invitations().some((presale) => !presale.queue && unitsLeft(presale))) return "presale";
    // The waiting room takes it from here, as it does once the sale itself is open.
    const queued = invitations().filter((each) => each.queue && unitsLeft(each) !== undefined);
    if (queued.length) return queued.some(unitsLeft) ? "open" : "allHeld";
    return nextPresale() ? "invited" : invitations().length > 0 && "presaleGone";
  },
  action: (view) => view === "invited" && { word: "countdown" },
  dueMs(view) {
    if (view === "invited") return Date.parse(`${nextPresale()?.opens_at}`);
    return view === "presaleGone" && Date.parse(model.state.opens_at);
  },
  draw(view) {
    watchNextPresale();
    const shown = view === "invited" ? nextPresale() : invitations().find(unitsLeft);
    const isInPresale = ["invited", "presale", "entrance", "waiting", "admitted"].includes(view);
    setText(byId("which"), (isInPresale && shown?.name) || "");
    if (!codeForm) return;
    const isEarly = model.state.phase === "scheduled" && !access.refusal;
    const isBusy = ["presale", "admitted", "processing", "won"].includes(view);
    show("unlock", session.token && isEarly && !isBusy && !(draft.code && view === "invited"));
    setText(byId("verdict"), say(codeVerdict));
  },
});
