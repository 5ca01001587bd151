import { execFile } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cleanUp, temporaryFolder } from "./cleanup.js";
import { startServer } from "./server.js";
import { until } from "./until.js";

const SOURCE = fileURLToPath(new URL("faulty_disk.c", import.meta.url));

/**
 * Starts a server whose disk the test controls, and gives {server, disk}. The faults are "stalled"
 * (syncs do not return), "failing" (syncs give EIO) and "full" (writes give ENOSPC).
 */
export async function startServerOnFaultyDisk(t, options) {
  const folder = temporaryFolder(t);
  const library = join(folder, "faulty_disk.so");
  const flags = ["-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library];
  await promisify(execFile)(process.env.CC ?? "cc", [...flags, SOURCE]);

  const env = {
    LD_PRELOAD: library,
    FAULTY_DISK: folder,
    // Otherwise AddressSanitizer refuses to run behind a preloaded library.
    ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ""}:verify_asan_link_order=0`,
  };
  const server = await startServer(t, { ...options, env });
  const disk = {
    begin: (fault) => writeFileSync(join(folder, fault), ""),
    end: (fault) => rmSync(join(folder, fault), { force: true }),
    untilSyncWaits: () => until(() => existsSync(join(folder, "waiting")), "a sync to stall"),
  };
  cleanUp(t, () => disk.end("stalled"));
  return { server, disk };
}
