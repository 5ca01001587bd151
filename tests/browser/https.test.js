import assert from "node:assert/strict";
import { test } from "node:test";
import { makeCertificate } from "../support/certificate.js";
import { expectReply, startServer, temporaryFolder } from "../support/index.js";
import { SHOP, visit } from "./visit.js";

test("a buyer orders over the server's own HTTPS, and sees the payment", async (t) => {
  const server = await startServer(t, { tls: makeCertificate(temporaryFolder(t)) });
  const sale = await server.openSale(SHOP);
  const buyer = await visit(t, sale, { ignoreHTTPSErrors: true });
  assert.match(buyer.page.url(), /^https:/);
  await buyer.win();
  const [order] = await sale.orders();
  expectReply(await server.admin.pay(order), 200);
  await buyer.page.getByText("Order confirmed").waitFor();
});
