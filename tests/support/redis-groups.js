// Several Redis servers that work together: replicas, a Sentinel and a cluster.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp, temporaryFolder } from "./cleanup.js";
import { atOnce } from "./client.js";
import { Daemon, freePort } from "./daemon.js";
import { startRedis } from "./redis.js";
import { until } from "./until.js";

export function startDurable(t, config) {
  const durable = { appendonly: "yes", appendfsync: "always" };
  return startRedis(t, { ...durable, "repl-diskless-sync-delay": 0, ...config });
}

function info(redis, section) {
  return redis.command("EVAL_RO", "return redis.call('INFO', ARGV[1])", 0, section);
}

/** Makes `replica` follow `primary`, and waits until it acknowledges writes. */
export async function follow(replica, primary) {
  await replica.command("REPLICAOF", "127.0.0.1", primary.port);
  await until(async () =>
    (await info(primary, "replication")).includes(`port=${replica.port},state=online`),
  );
  // After a diskless sync, the stream starts only with the replica's first acknowledgement.
  await primary.command("SET", `probe-${replica.port}`, 1);
  await until(() => replica.command("EXISTS", `probe-${replica.port}`).catch(() => 0));
}

/** A primary, and then its replicas. */
export async function startReplicated(t, count) {
  const [primary, ...replicas] = await atOnce(count + 1, () => startDurable(t));
  await Promise.all(replicas.map((replica) => follow(replica, primary)));
  return [primary, ...replicas];
}

/** Lets a replica catch up with the journal, and then keeps it from its primary. */
export async function cutOff(replica, primary) {
  const head = (redis) => redis.command("HGET", "onsale:{main}:state", "head");
  await until(async () => (await head(replica)) === (await head(primary)));
  await replica.command("CONFIG", "SET", "masterauth", "wrong", "masteruser", "nobody");
  await replica.command("CLIENT", "KILL", "TYPE", "master");
}

export function promote(replica) {
  return replica.command("REPLICAOF", "NO", "ONE");
}

/** A Sentinel that watches `primary` as "sales", and knows a replica of it. Gives its HOST:PORT. */
export async function startSentinel(t, primary) {
  const [folder, port, sentinel] = [temporaryFolder(t), await freePort(), new Daemon()];
  const file = join(folder, "sentinel.conf");
  const lines = [
    "bind 127.0.0.1",
    `port ${port}`,
    `dir ${folder}`,
    `sentinel monitor sales 127.0.0.1 ${primary.port} 1`,
    "sentinel down-after-milliseconds sales 1500",
    "sentinel failover-timeout sales 3000",
  ];
  writeFileSync(file, lines.join("\n"));
  cleanUp(t, () => sentinel.stop());
  await sentinel.launch("redis-server", [file, "--sentinel"], /\+slave /);
  return `127.0.0.1:${port}`;
}

/** Two primaries, of which the first has every slot. */
export async function startCluster(t) {
  const members = await atOnce(2, async () => {
    const config = { "cluster-enabled": "yes", "cluster-port": await freePort() };
    const member = await startDurable(t, config);
    return Object.assign(member, { id: await member.command("CLUSTER", "MYID") });
  });
  const [first, second] = members;
  await first.command("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
  await first.command("CLUSTER", "MEET", "127.0.0.1", second.port, second.config["cluster-port"]);
  for (const member of members) await until(() => /Cluster state changed: ok/.test(member.log));
  return members;
}
