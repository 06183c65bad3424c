// The players that one core holds at a real pace. The server and its Redis share that core, and the driver has another.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startThread } from "../lib/thread.js";
import { busySeconds } from "../lib/usage.js";
import * as noughts from "./noughts.js";
import { MOVE_EVERY_MS, Rooms } from "./rooms.js";

const P99_UNDER_MS = 50;
const LEAST_PACE = 0.95;
const BUSY = 0.9;
const DISTURBED = 0.3;
const SPARE_FILES = 200;
// How often the stride is halved once a step has failed.
const HALVINGS = 3;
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

/** What kept a step from passing, or null if it passed. */
function limitOf({ p99Ms, p99FromSendingMs, pace, failures, cpu }) {
  const isQuick = p99Ms < P99_UNDER_MS && failures.length === 0;
  if (isQuick && pace >= LEAST_PACE) return null;
  if (cpu.others >= DISTURBED) return "other work on the machine";
  const wasSentLate = p99FromSendingMs < P99_UNDER_MS && failures.length === 0;
  return wasSentLate || cpu.driver >= BUSY ? "the driver" : "the server";
}

async function measureStep(server, { timed, load }, players, seconds) {
  await load.ask({ take: true });
  const [cpuBefore, startedAt] = [cpuSoFar(server), performance.now()];
  timed.take();
  await sleep(seconds * 1000);
  const [sample, cpuAfter, ms] = [timed.take(), cpuSoFar(server), performance.now() - startedAt];
  const rest = await load.ask({ take: true });
  const step = {
    players,
    p50Ms: sample.p50Ms,
    p99Ms: sample.p99Ms,
    p99FromSendingMs: sample.p99FromSendingMs,
    untimedP99Ms: rest.p99Ms,
    pace: (sample.movesPerSecond + rest.movesPerSecond) / ((players / 2) * (1000 / MOVE_EVERY_MS)),
    failures: [...new Set([...sample.failures, ...rest.failures])],
    cpu: Object.fromEntries(Object.keys(cpuAfter).map((name) => [name, ((cpuAfter[name] - cpuBefore[name]) * 1000) / ms])),
    rssMiB: server.usage().rssBytes / 2 ** 20,
  };
  return { ...step, limit: limitOf(step) };
}

function describe({ players, p50Ms, p99Ms, pace, cpu, limit, failures }) {
  const percent = (share) => `${Math.round(share * 100)}%`;
  const shares = Object.entries(cpu).map(([name, share]) => `${name} ${percent(share)}`).join(", ");
  const verdict = limit ? `failed by ${[limit, ...failures].join(", ")}` : "held";
  return `  ${players} players: p50 ${p50Ms?.toFixed(1)} ms, p99 ${p99Ms?.toFixed(1)} ms, pace ${percent(pace)}; CPU: ${shares}; ${verdict}`;
}

/** Goes up by `stride` until a step fails, and then halves the gap. `attempt` gives what stopped a step, or null. */
async function search(stride, ceiling, attempt) {
  let [held, failed, limit] = [0, null, ceiling.limit];
  while (failed === null ? held < ceiling.players : failed - held > stride / 2 ** HALVINGS) {
    const players = failed === null ? Math.min(held + stride, ceiling.players) : 2 * Math.round((held + failed) / 4);
    const stopped = await attempt(players);
    if (stopped) [failed, limit] = [players, stopped];
    else held = players;
  }
  return { players: held, limit };
}

export async function run(server, { step, most, timed: timedPlayers, seconds }) {
  if (step < 32) throw new Error("the step must be 32 players or more");
  execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", DRIVER_CORE, String(process.pid)]);
  const { address, family } = server;
  const timed = new Rooms({ address, adapter: family === "noughts" ? noughts : server.adapter });
  const load = await startThread("../capacity/load-worker.js", { address, family });
  const steps = [];

  async function attempt(players) {
    const timedRooms = Math.floor(Math.min(timedPlayers, players / 2) / 2);
    await timed.resize(timedRooms);
    await load.ask({ rooms: Math.floor(players / 2) - timedRooms });
    await sleep(MOVE_EVERY_MS);
    steps.push(await measureStep(server, { timed, load }, players, seconds));
    console.error(describe(steps.at(-1)));
    return steps.at(-1).limit;
  }

  const sockets = openFileLimit() - SPARE_FILES;
  const ceiling = most <= sockets ? { players: most, limit: "the size 'most'" } : { players: sockets, limit: "open files" };
  try {
    const found = await search(step, ceiling, async (players) => (await attempt(players)) && attempt(players));
    return { ...found, held: steps.findLast(({ limit }) => !limit) ?? null, steps };
  } finally {
    await load.stop();
    await timed.resize(0);
  }
}
