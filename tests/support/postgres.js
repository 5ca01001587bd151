import { execFile, execFileSync } from "node:child_process";
import { chownSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cleanUp, temporaryFolder } from "./cleanup.js";
import { Daemon, freePort } from "./daemon.js";
import { until } from "./until.js";

const VERSIONS = "/usr/lib/postgresql";
const PASSWORD = "pg-hunter2";
const execute = promisify(execFile);

function program(name) {
  return join(VERSIONS, String(Math.max(...readdirSync(VERSIONS).map(Number))), "bin", name);
}

/** PostgreSQL refuses to run as root. */
function owner() {
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
}

class Postgres extends Daemon {
  password = PASSWORD;

  constructor(folder, port, config) {
    super();
    Object.assign(this, { folder, port, config, data: join(folder, "data") });
    this.url = `postgres://shop:${PASSWORD}@127.0.0.1:${port}/postgres`;
    this.options = { cwd: folder, ...owner() };
  }

  async create() {
    const passwordFile = join(this.folder, "password");
    writeFileSync(passwordFile, PASSWORD, { mode: 0o644 });
    if (this.options.uid) chownSync(this.folder, this.options.uid, this.options.gid);
    const account = ["-U", "shop", "-A", "scram-sha-256", "--pwfile", passwordFile];
    const plain = ["-E", "UTF8", "--no-locale", "--no-sync"];
    await execute(program("initdb"), ["-D", this.data, ...account, ...plain], this.options);
  }

  /** Starts on the same files and port as before, with any changes to the configuration. */
  start(changes = {}) {
    const config = { ...Object.assign(this.config, changes), port: this.port };
    const flags = Object.entries(config).map(([name, value]) => `--${name}=${value}`);
    const ready = /ready to accept (read-only )?connections/;
    return this.launch(program("postgres"), ["-D", this.data, ...flags], ready, this.options);
  }

  /** Starts a streaming standby of this server, under a name of its own. */
  async startStandby(t, name) {
    const config = { ...this.config, cluster_name: name };
    const standby = new Postgres(temporaryFolder(t), await freePort(), config);
    cleanUp(t, () => standby.stop());
    if (this.options.uid) chownSync(standby.folder, this.options.uid, this.options.gid);
    const copy = ["-d", this.url, "-D", standby.data, "-R", "-N", "-c", "fast"];
    await execute(program("pg_basebackup"), copy, standby.options);
    await standby.start();
    return standby;
  }

  /** Changes a setting of the running server, and waits until it holds. */
  async set(name, value) {
    await this.run(`ALTER SYSTEM SET ${name} = '${value}'`);
    await this.run("SELECT pg_reload_conf()");
    await until(async () => (await this.run(`SHOW ${name}`)) === value, `${name} to change`);
  }

  /** Runs statements, and gives what psql prints. */
  async run(sql) {
    const args = ["-XAtq", "-d", this.url, "-c", sql];
    return (await execute(program("psql"), args, { maxBuffer: Infinity })).stdout.trim();
  }

  /** The rows of a query, as objects. */
  async rows(query) {
    return JSON.parse(await this.run(`SELECT coalesce(json_agg(r), '[]') FROM (${query}) r`));
  }
}

/** A real PostgreSQL that ends with the test. `config` holds postgresql.conf's settings. */
export async function startPostgres(t, config = {}) {
  const defaults = { listen_addresses: "127.0.0.1", unix_socket_directories: "", timezone: "UTC" };
  const postgres = new Postgres(temporaryFolder(t), await freePort(), { ...defaults, ...config });
  cleanUp(t, () => postgres.stop());
  await postgres.create();
  await postgres.start();
  return postgres;
}
