import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp, temporaryFolder } from "./cleanup.js";
import { Daemon, freePort } from "./daemon.js";

/** A real PgBouncer in transaction mode, in front of `postgres`. Gives its URL. */
export async function startPgBouncer(t, postgres) {
  const [folder, port, bouncer] = [temporaryFolder(t), await freePort(), new Daemon()];
  const { uid, gid } = postgres.options;
  if (uid) chownSync(folder, uid, gid);
  writeFileSync(join(folder, "users"), `"shop" "${postgres.password}"\n`, { mode: 0o644 });
  // Each transaction gets another connection, wiped of any session state.
  const config = `[databases]
postgres = host=127.0.0.1 port=${postgres.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_round_robin = 1
server_reset_query_always = 1
`;
  writeFileSync(join(folder, "pgbouncer.ini"), config, { mode: 0o644 });
  cleanUp(t, () => bouncer.stop("SIGQUIT"));
  const options = { cwd: folder, uid, gid, env: { PATH: `${process.env.PATH}:/usr/sbin` } };
  await bouncer.launch("pgbouncer", ["pgbouncer.ini"], /process up/, options);
  return postgres.url.replace(`:${postgres.port}/`, `:${port}/`);
}
