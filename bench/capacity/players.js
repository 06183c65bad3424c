// What a crowd of players at a real pace costs one core. The server and its Redis share that core, and the driver has another.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startThread } from "../lib/thread.js";
import { busySeconds } from "../lib/usage.js";
import * as noughts from "./noughts.js";
import { MOVE_EVERY_MS, Rooms } from "./rooms.js";

const SPARE_FILES = 200;
const SETTLE_MS = 2 * MOVE_EVERY_MS;
const [SERVER_CORE, DRIVER_CORE] = ["0", "1"];

const onServerCore = () => ["taskset", "--cpu-list", SERVER_CORE];
export const setup = { launcher: onServerCore, redisLauncher: onServerCore, logToFile: true };

const openFileLimit = () => Number(readFileSync("/proc/self/limits", "utf8").match(/^Max open files +(\d+)/m)[1]);

/** In seconds. `server` includes `redis`, and `others` is all else that had the two cores, a hypervisor included. */
function cpuSoFar({ usage, redisUsage }) {
  const { user, system } = process.cpuUsage();
  const [server, driver] = [usage().cpuSeconds, (user + system) / 1e6];
  return { server, redis: redisUsage().cpuSeconds, driver, others: busySeconds([SERVER_CORE, DRIVER_CORE]) - server - driver };
}

async function measure(server, { timed, load }, players, seconds) {
  await load.ask({ take: true });
  const [cpuBefore, startedAt] = [cpuSoFar(server), performance.now()];
  timed.take();
  await sleep(seconds * 1000);
  const [sample, cpuAfter, ms] = [timed.take(), cpuSoFar(server), performance.now() - startedAt];
  const rest = await load.ask({ take: true });
  const failures = {};
  for (const cause of [...sample.failures, ...rest.failures]) failures[cause] = (failures[cause] ?? 0) + 1;
  return {
    shareOfACore: Object.fromEntries(Object.keys(cpuAfter).map((name) => [name, ((cpuAfter[name] - cpuBefore[name]) * 1000) / ms])),
    p50Ms: sample.p50Ms,
    p99Ms: sample.p99Ms,
    p99FromSendingMs: sample.p99FromSendingMs,
    untimedP99Ms: rest.p99Ms,
    rssMiB: server.usage().rssBytes / 2 ** 20,
    pace: (sample.movesPerSecond + rest.movesPerSecond) / ((players / 2) * (1000 / MOVE_EVERY_MS)),
    roomsRefusedOrDropped: sample.failures.length + rest.failures.length,
    failures,
  };
}

export async function run(server, { players, timed: timedPlayers, seconds }) {
  const files = players + SPARE_FILES;
  if (files > openFileLimit()) throw new Error(`${players} players need ${files} open files, which is more than ulimit -Hn`);
  execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", DRIVER_CORE, String(process.pid)]);
  const { address, family } = server;
  const timed = new Rooms({ address, adapter: family === "noughts" ? noughts : server.adapter });
  const load = await startThread("../capacity/load-worker.js", { address, family });
  const timedRooms = Math.floor(Math.min(timedPlayers, players) / 2);
  try {
    await timed.open(timedRooms);
    await load.ask({ rooms: Math.floor(players / 2) - timedRooms });
    await sleep(SETTLE_MS);
    return await measure(server, { timed, load }, players, seconds);
  } finally {
    // The timed rooms go first, or the server would be too busy with the others' departure to see them off.
    await timed.close();
    await load.stop();
  }
}
