// A node is restarted under games whose clocks are running. What does that cost the player on move?
import { setTimeout as sleep } from "node:timers/promises";
import { CONNECTING, DRAW } from "../lib/game.js";
import { inParallel, waitFor, within } from "../lib/loops.js";
import { median } from "../lib/medians.js";
import { Player, seatPair } from "../lib/player.js";

const GAMES = 4000;
// These have the shortest clock there is, and start last: only a player who is short of time can lose on it.
const HURRIED = 400;
const PREPARE_SECONDS = 60;
const SETTLE_MS = 1000;
const PROMPT_MS = 10_000;
const PATIENCE_SECONDS = 20;

export const setup = { logToFile: true };

/** Clocks start once both sides have moved, so it is X's that runs. */
async function startClock([x, o]) {
  await x.act({ type: "move", cell: DRAW[0] });
  await o.until(({ moves }) => moves.length === 1);
  await o.act({ type: "move", cell: DRAW[1] });
  await x.until(({ moves }) => moves.length === 2);
}

async function prepare(games) {
  await inParallel(GAMES, CONNECTING, (index) =>
    seatPair(games[index], { clock: { initial: index < GAMES - HURRIED ? 120 : 5 } }),
  );
  await inParallel(GAMES, CONNECTING, (index) => startClock(games[index]));
  await sleep(SETTLE_MS);
}

async function restart(server, games, signal) {
  const signalledAt = performance.now();
  const shown = games.map(([x]) => x.state.clock.X - (signalledAt - x.seenAt));
  if (games.some(([x]) => x.state.clock.running !== "X")) throw new Error("a clock was not running before the restart");
  const returns = new Map();
  for (const player of games.flat()) {
    player.onReturn = ({ state }) => {
      if (state && !returns.has(player)) returns.set(player, { state, ms: performance.now() - signalledAt });
    };
  }
  const loopBefore = performance.eventLoopUtilization();
  await server.restart(signal);
  await waitFor(PATIENCE_SECONDS, () => returns.size === GAMES * 2);

  const onMove = games.flatMap(([x], index) => (returns.has(x) ? [{ ...returns.get(x), shown: shown[index] }] : []));
  const taken = onMove.map(({ state, shown }) => shown - state.clock.X);
  const backAfter = [...returns.values()].map(({ ms }) => ms);
  return {
    takenP50Ms: median(taken) ?? null,
    takenWorstMs: Math.max(...taken),
    players: GAMES * 2,
    backWithin10s: backAfter.filter((ms) => ms <= PROMPT_MS).length,
    neverBack: GAMES * 2 - returns.size,
    firstBackMs: Math.min(...backAfter),
    lastBackMs: Math.max(...backAfter),
    hurriedGames: HURRIED,
    hurriedHadMs: median(shown.slice(-HURRIED)),
    lostOnTime: onMove.filter(({ state }) => state.result?.reason === "timeout").length,
    // One thread plays everyone. Near 1, it is the driver that kept them waiting.
    driverBusy: performance.eventLoopUtilization(loopBefore).utilization,
  };
}

export async function run(server, { signal }) {
  const games = Array.from({ length: GAMES }, () => [new Player(server.address), new Player(server.address)]);
  try {
    await within(PREPARE_SECONDS, "starting the games", prepare(games));
    return await restart(server, games, signal);
  } finally {
    for (const player of games.flat()) player.quit();
  }
}
