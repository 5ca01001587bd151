import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NEW_KEY = { ec: ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"], rsa: ["rsa:2048"] };

const openssl = (args, input) => execFileSync("openssl", args, { input, stdio: "pipe" });

/**
 * Writes a self-signed certificate for `names` into `folder`. The result suits tls.createServer.
 * With negative `days` it has expired.
 */
export function makeCertificate(folder, names = "IP:127.0.0.1", { kind = "ec", days = 30 } = {}) {
  const [certFile, keyFile] = ["fullchain.pem", "privkey.pem"].map((name) => join(folder, name));
  const request = `req -x509 -nodes -subj /CN=test -addext subjectAltName=${names}`.split(" ");
  const signed = openssl([...request, "-newkey", ...NEW_KEY[kind], "-keyout", keyFile]);
  const cert = openssl(["x509", "-key", keyFile, "-days", String(days)], signed);
  writeFileSync(certFile, cert);
  return { certFile, keyFile, cert, key: readFileSync(keyFile) };
}
