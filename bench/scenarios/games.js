// The whole life cycle: connect, create, join, nine moves, disconnect.
import { setTimeout as sleep } from "node:timers/promises";
import { closeGame, openGame, playMoves } from "../lib/game.js";
import { inParallel, repeatFor } from "../lib/loops.js";
import { measure } from "../lib/usage.js";

const AT_ONCE = 50;
const SETTLE_MS = 200;

export async function lifeCycle(server) {
  const game = await openGame(server);
  await playMoves(game);
  await closeGame(game);
}

async function churn(server, seconds) {
  const played = await inParallel(AT_ONCE, AT_ONCE, () => repeatFor(seconds, () => lifeCycle(server)));
  await sleep(SETTLE_MS); // The last disconnects are part of the cost.
  return played.flat().length;
}

export async function run(server, { warmUpSeconds, seconds }) {
  await churn(server, warmUpSeconds);
  let games;
  const { cpuSeconds } = await measure(server, async () => (games = await churn(server, seconds)));
  return { cpuUsPerGame: (cpuSeconds * 1e6) / games, games, cpuSeconds };
}
