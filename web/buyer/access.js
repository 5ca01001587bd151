// Asks as early as it can whether this buyer will be let in, and to which presales.

import { changed, draft, model } from "./model.js";
import { asBuyer, insist, jitter, repeat } from "./network.js";
import { parts } from "./parts.js";
import { salePath, shopLink } from "./sale.js";
import { session } from "./session.js";
import { WORDS } from "./words.js";

Object.assign(WORDS, {
  verify: ["Verify your account", "請驗證帳號", "请验证账号"],
  verifyText: [
    "The shop needs a quick check before you can buy. Your choices are kept.",
    "購買前須先在商店完成驗證，所選內容會為您保留。",
    "购买前需先在商店完成验证，所选内容会为您保留。",
  ],
  verifyNow: ["Verify now", "立即驗證", "立即验证"],
  barred: ["Not open to this account", "此帳號無法參加", "该账号无法参加"],
  barredText: [
    "Ask the shop if this seems wrong.",
    "如有疑問，請聯絡商店。",
    "如有疑问，请联系商家。",
  ],
});

export const access = {
  /** The ids of the presales that the buyer is invited to. @type {string[]} */
  presales: [],
  /** @type {import("./parts.js").Problem | undefined} */
  refusal: undefined,
};

/** @param {import("./parts.js").Problem} problem */
function learnBar(problem) {
  const isBar = ["verification_required", "not_eligible"].includes(problem.code);
  if (isBar) access.refusal = problem;
  return isBar;
}

/** @returns {Record<string, string>} */
const codeHeader = (code = draft.code) => (code ? { "Access-Code": encodeURIComponent(code) } : {});

/** @param {string} [code] */
export const askAccess = (code) =>
  insist(() => asBuyer(`${salePath}/access`, "GET", undefined, codeHeader(code)));

export const refreshAccess = repeat(async () => {
  if (session.token) {
    const { ok, body } = await askAccess();
    if (ok) Object.assign(access, { presales: body.presales, refusal: undefined });
    else if (body) learnBar(body);
    changed();
  }
  // The shop may put its lists right.
  return jitter(access.refusal ? 60e3 : 864e5);
});

parts.push({
  view(view) {
    if (!access.refusal || !session.token || view === "ended") return;
    return access.refusal.verify_url ? "verify" : "barred";
  },
  action: (view) =>
    view === "verify" && { word: "verifyNow", url: shopLink(access.refusal?.verify_url) },
  dueMs: (view) =>
    view === "verify" && model.state.phase === "scheduled" && Date.parse(model.state.opens_at),
  headers: () => codeHeader(),
  refused(problem) {
    const isOurs = learnBar(problem) || problem.code === "not_invited";
    if (isOurs) refreshAccess();
    return isOurs;
  },
});
