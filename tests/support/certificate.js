import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Writes a self-signed certificate for `names` into `folder`. The result suits tls.createServer. */
export function makeCertificate(folder, names = "IP:127.0.0.1") {
  const [certFile, keyFile] = ["fullchain.pem", "privkey.pem"].map((name) => join(folder, name));
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
    -addext subjectAltName=${names}`.split(/\s+/);
  execFileSync("openssl", [...request, "-keyout", keyFile, "-out", certFile], { stdio: "pipe" });
  return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
}
