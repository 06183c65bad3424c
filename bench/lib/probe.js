// What a load does to a game in progress. The players have a thread of their own, which the load cannot hold up.
import { setTimeout as sleep } from "node:timers/promises";
import { summarise } from "./paced.js";
import { startThread } from "./thread.js";

const WARM_UP_MS = 1000;
const IDLE_MS = 2000;
const AFTERMATH_MS = 500;

function compare(idle, loaded) {
  const idleP50Ms = summarise(idle.samples).p50Ms;
  const worstMs = Math.max(...loaded.samples);
  return { idleP50Ms, ...summarise(loaded.samples), worstMs, worstToIdle: worstMs / idleP50Ms, refusals: loaded.refusals };
}

/** Has a game played on each node, first idle and then during `load(rooms)`, whose result comes with theirs. */
export async function probed(server, load, { addresses = [server.address], pauseMs = 10 } = {}) {
  const probes = await Promise.all(addresses.map((address) => startThread("probe-worker.js", { address, pauseMs })));
  async function takeAfter(ms) {
    await sleep(ms);
    return Promise.all(probes.map((probe) => probe.ask()));
  }
  try {
    await takeAfter(WARM_UP_MS);
    const idle = await takeAfter(IDLE_MS);
    const result = await load(probes.map(({ greeting: room }) => room));
    const moves = (await takeAfter(AFTERMATH_MS)).map((loaded, index) => compare(idle[index], loaded));
    return { redisRoundTripMs: server.redisRoundTripMs, moves: moves.length > 1 ? moves : moves[0], load: result };
  } finally {
    await Promise.all(probes.map((probe) => probe.stop()));
  }
}
