import { cpSync, readFileSync, writeFileSync } from "node:fs";
import http2 from "node:http2";
import { once } from "node:events";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { makeCertificate } from "./certificate.js";
import { cleanUp, temporaryFolder } from "./cleanup.js";
import { Buyer, makeReply } from "./client.js";
import { ROOT } from "./command.js";
import { Daemon, freePort } from "./daemon.js";

const TEMPORARY_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];

class Nginx extends Daemon {
  constructor(port) {
    super();
    this.url = `http://127.0.0.1:${port}`;
  }

  /** One who goes through this proxy. */
  buyer(name, claims) {
    return new Buyer(this, name, claims);
  }
}

/** Runs nginx in `folder`, with `block` inside its http block. It ends with the test. */
async function launch(t, folder, port, block) {
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr notice;
    events {}
    http {
      access_log off;
      types { text/html html; text/css css; text/javascript js; image/gif gif; }
      ${TEMPORARY_PATHS.map((name) => `${name}_temp_path ${name};`).join("\n")}
      ${block}
    }`,
  );
  const nginx = new Nginx(port);
  cleanUp(t, () => nginx.stop());
  // Debian puts it in a folder that is only on root's path.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  // It is listening by the time that it logs its limits.
  await nginx.launch("nginx", ["-e", "stderr", "-p", folder, "-c", "nginx.conf"], /getrlimit/, {
    env,
  });
  return nginx;
}

async function startSite(t, directives, outer = "") {
  const port = await freePort();
  const site = `server { listen 127.0.0.1:${port}; location / { ${directives} } }`;
  return launch(t, temporaryFolder(t), port, `${outer}\n${site}`);
}

/**
 * A real nginx in front of `upstream`, which is a server or another nginx. `directives` go in its
 * one location, and `outer` in its http block.
 */
export function startNginx(t, upstream, directives = "", outer = "") {
  const proxy = `proxy_pass ${upstream.url};
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;`;
  return startSite(t, `${proxy}\n${directives}`, outer);
}

/** Two proxies in a row, which hold a stream back whatever it asks of them. Gives the outer one. */
export async function startBufferingProxies(t, upstream) {
  const buffering = "proxy_ignore_headers X-Accel-Buffering; proxy_buffer_size 8k;";
  return startNginx(t, await startNginx(t, upstream, buffering), buffering);
}

/** Keeps every GET for an hour by its URL alone, whatever its token, cookies or Cache-Control. */
export function startCarelessCache(t, upstream) {
  const directives = `proxy_cache careless;
    proxy_ignore_headers Cache-Control Expires Set-Cookie Vary;
    proxy_set_header Accept-Encoding "";
    proxy_cache_valid any 1h;`;
  return startNginx(t, upstream, directives, "proxy_cache_path cache keys_zone=careless:1m;");
}

/** Serves a folder's files, with no headers of ours. */
export function startStaticHost(t, folder) {
  return startSite(t, `root ${folder}; gzip_static on; try_files $uri $uri.html =404;`);
}

/** One HTTP/2 connection that trusts only `certificate`. Gives a function that makes a request. */
export function connectSecurely(t, url, certificate) {
  const session = http2.connect(url, { ca: readFileSync(certificate) });
  session.on("error", () => {}); // Each request under way fails with it too.
  cleanUp(t, () => session.destroy());
  const open = (path, { method = "GET", token, body, headers } = {}) => {
    const authorization = token && `Bearer ${token}`;
    const all = { ":method": method, ":path": path, authorization, ...headers };
    return session.request(all, { endStream: false }).end(JSON.stringify(body));
  };
  const ask = async (path, request) => {
    const stream = open(path, request);
    const [headers] = await once(stream, "response");
    return makeReply(headers[":status"], headers, await buffer(stream));
  };
  return Object.assign(ask, { open });
}

/** deploy/nginx in front of `nodes`, with only the edits that an operator makes. */
export async function startEdge(t, nodes) {
  const [folder, port] = [temporaryFolder(t), await freePort()];
  cpSync(join(ROOT, "deploy/nginx"), folder, { recursive: true });
  makeCertificate(folder);

  const site = readFileSync(join(folder, "conf.d/onsale.conf"), "utf8")
    .replace(/server 10\.0\.0\.(\d):8080(.*)/g, (_, number, rest) =>
      number <= nodes.length ? `server ${new URL(nodes[number - 1].url).host}${rest}` : "",
    )
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(/\/run\/|\/etc\/ssl\/onsale\/|\/etc\/nginx\//g, "");
  const nginx = await launch(t, folder, port, site);
  nginx.url = `https://127.0.0.1:${port}`;
  nginx.connect = () => connectSecurely(t, nginx.url, join(folder, "fullchain.pem"));
  nginx.ask = nginx.connect();
  return nginx;
}
