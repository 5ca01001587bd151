// What the shop knows of itself and of onsale. A real shop reads this from its configuration; here
// start.js fills it in.

export const settings = {
  /** The shop's own origin, which is also the issuer of its tokens. */
  shopUrl: "",
  /** The origin of onsale's buyers' port, which serves the sale pages. */
  saleUrl: "",
  adminUrl: "",
  /** An admin key with only the `payments` scope. */
  paymentsKey: "",
  webhookSecret: "",
  /** onsale's public key, fetched once. @type {import("jose").JSONWebKeySet} */
  receiptKeys: { keys: [] },
  /** The sale that the front page advertises. */
  sale: "tour",
  audience: "onsale",
};
