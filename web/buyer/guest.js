// Buying without an account: a solved challenge is traded for a token.

import { draft, saveDraft } from "./model.js";
import { parts } from "./parts.js";
import { earnPass, solving } from "./pass.js";
import "./sale_words.js";
import { session } from "./session.js";
import { WORDS } from "./words.js";

Object.assign(WORDS, {
  guest: WORDS.open,
  guestText: ["No account is needed.", "不需要帳號即可購買。", "无需账号即可购买。"],
  asGuest: ["Continue as a guest", "以訪客身分繼續", "以游客身份继续"],
});

async function becomeGuest() {
  const granted = await earnPass("guests");
  if (!granted?.token) return;
  draft.isGuest = true;
  saveDraft();
  // As if back from the shop. The guest takes over the visitor's choices, and the pass with them.
  location.replace(`#token=${granted.token}`);
}

parts.push({
  view: (view) => view === "signIn" && "guest",
  action(view) {
    if (session.token || !["guest", "countdown", "allHeld"].includes(view)) return;
    return solving ? { word: "loading" } : { word: "asGuest", run: becomeGuest };
  },
});
