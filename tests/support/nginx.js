import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp, temporaryFolder } from "./cleanup.js";
import { Buyer } from "./client.js";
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

/**
 * A real nginx in front of `upstream`, which is a server or another nginx. It ends with the test.
 * `directives` go in its one location.
 */
export async function startNginx(t, upstream, directives = "") {
  const [folder, port] = [temporaryFolder(t), await freePort()];
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr notice;
    events {}
    http {
      access_log off;
      ${TEMPORARY_PATHS.map((name) => `${name}_temp_path ${name};`).join("\n")}
      server {
        listen 127.0.0.1:${port};
        location / {
          proxy_pass ${upstream.url};
          proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
          ${directives}
        }
      }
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
