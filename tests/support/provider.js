// A stand-in for an identity provider. Its tokens are signed by `jose`.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { SignJWT } from "jose";
import { cleanUp } from "./cleanup.js";

export const PARTIES = { iss: "https://login.example/", aud: "onsale" };

const KEY_TYPES = {
  RS256: ["rsa", { modulusLength: 2048 }],
  ES256: ["ec", { namedCurve: "P-256" }],
  EdDSA: ["ed25519"],
};

export class SigningKey {
  constructor(alg, kid, type = KEY_TYPES[alg]) {
    Object.assign(this, { alg, kid }, generateKeyPairSync(...type));
    this.jwk = { ...this.publicKey.export({ format: "jwk" }), kid };
  }

  sign(sub, claims = {}, header = {}, key = this.privateKey) {
    return new SignJWT({ sub, ...PARTIES, exp: Math.floor(Date.now() / 1000) + 3600, ...claims })
      .setProtectedHeader({ alg: this.alg, kid: this.kid, ...header })
      .sign(key);
  }
}

export function jwksFlags(source, ...more) {
  return ["--jwks", source, "--issuer", PARTIES.iss, "--audience", PARTIES.aud, ...more];
}

/** Serves `keys` at `url`, or `body` if that is set, with `status`. Change them at will. */
export async function startProvider(t, keys) {
  const provider = { keys, status: 200, fetches: 0 };
  const server = http.createServer((request, response) => {
    provider.fetches++;
    response
      .writeHead(provider.status)
      .end(provider.body ?? JSON.stringify({ keys: provider.keys }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => server.close().closeAllConnections());
  return Object.assign(provider, { url: `http://127.0.0.1:${server.address().port}/keys` });
}
