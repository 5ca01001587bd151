// Connects the controls, and starts the page.

import { hasEdits, listenToChoices, shownDetails } from "./choices.js";
import { hasSlept, serverNow } from "./clock.js";
import { all, byId } from "./dom.js";
import { say, setLanguage } from "./language.js";
import { currentView, model } from "./model.js";
import { sleep } from "./network.js";
import { buy, cancelOrder, isCooling, saveDetails, sendAttempt } from "./ordering.js";
import { session, signOut, tokenInUrl } from "./session.js";
import { draw, drawWords } from "./view.js";
import { refreshOrders, refreshState } from "./watch.js";

byId("buy").onclick = () => {
  if (currentView().order) model.shopping = !isCooling();
  else buy(shownDetails());
  draw();
};

byId("save").onclick = () => {
  const { order } = currentView();
  if (order) saveDetails(order, shownDetails());
  // The button goes once there is nothing left to save.
  byId("heading").focus({ preventScroll: true });
};

byId("cancel").onclick = () => {
  const { order } = currentView();
  if (order && confirm(say("sure"))) cancelOrder(order);
};

byId("onward").onclick = async (event) => {
  const { order } = currentView();
  // The link takes the button's place, under a finger that may still be tapping.
  if (isCooling()) return event.preventDefault();
  if (!order || !hasEdits(order)) return;
  event.preventDefault();
  await Promise.race([saveDetails(order, shownDetails()), sleep(3000)]);
  location.href = `${byId("onward").getAttribute("href")}`;
};

byId("language").onchange = () => {
  setLanguage(all("#language")[0].value);
  drawWords();
  draw();
};

function catchUp() {
  if (document.hidden) return;
  refreshState();
  if (model.orders.length) refreshOrders();
}

addEventListener("online", catchUp);
addEventListener("visibilitychange", catchUp);
addEventListener("model", draw);
// A token for a page that is already open arrives without a load.
addEventListener("hashchange", () => tokenInUrl() && location.reload());

setInterval(() => {
  if (hasSlept()) catchUp();
  // Better to learn of an expired token during the countdown than at the tap.
  if (session.token && serverNow() > session.claims.exp * 1000) signOut();
  draw();
}, 200);

listenToChoices();
drawWords();
draw();
sendAttempt();
