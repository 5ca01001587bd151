// Connects the controls, and starts the page.

import { editedDetails, hasEdits, listenToChoices } from "./choices.js";
import { hasSlept } from "./clock.js";
import { all, byId } from "./dom.js";
import { say, setLanguage } from "./language.js";
import { currentView, model, otherAction, takesOrders } from "./model.js";
import { sleep } from "./network.js";
import { buy, cancelOrder, isCooling, saveDetails, sendAttempt } from "./ordering.js";
import { checkoutLink, freshReceipt } from "./receipt.js";
import { tendToken } from "./renewal.js";
import { sale } from "./sale.js";
import { draw, drawWords } from "./view.js";
import { refreshOrders, refreshState } from "./watch.js";

byId("buy").onclick = () => {
  if (currentView().order) model.shopping = !isCooling();
  else if (takesOrders()) buy(editedDetails());
  else if (!isCooling()) otherAction()?.run?.();
  draw();
};

byId("save").onclick = () => {
  const { order } = currentView();
  if (order) saveDetails(order, editedDetails(order));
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
  if (!order) return;
  event.preventDefault();
  model.leaving = true;
  const saved = hasEdits(order) && saveDetails(order, editedDetails(order));
  await Promise.race([Promise.resolve(saved).then(freshReceipt), sleep(3000)]);
  // The buyer should see details that were changed elsewhere before paying.
  if (saved && model.note === "newer") model.leaving = false;
  else location.href = `${checkoutLink(order)}`;
};

byId("language").onchange = () => {
  setLanguage(all("#language")[0].value);
  drawWords();
  draw();
};

function catchUp() {
  if (document.hidden) return;
  refreshState();
  if (model.orders.length || sale.queue) refreshOrders();
}

addEventListener("online", catchUp);
addEventListener("visibilitychange", catchUp);
addEventListener("model", draw);
addEventListener("model", freshReceipt);
addEventListener("pageshow", () => (model.leaving = false));

setInterval(() => {
  if (hasSlept()) catchUp();
  tendToken();
  freshReceipt();
  draw();
}, 200);

listenToChoices();
drawWords();
draw();
sendAttempt();
