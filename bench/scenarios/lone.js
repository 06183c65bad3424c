// One room on a server that has nothing else to do, and one move at a time.
import { setTimeout as sleep } from "node:timers/promises";
import { closeGame, DRAW, openGame, playMove } from "../lib/game.js";
import { inParallel, repeatFor } from "../lib/loops.js";
import { summarise } from "../lib/paced.js";

// The pause lets the server finish with one move before the next comes.
const PAUSE_MS = 5;

async function latencies(server) {
  const game = await openGame(server);
  const samples = await inParallel(DRAW.length, 1, (index) => sleep(PAUSE_MS).then(() => playMove(game, index)));
  await closeGame(game);
  return samples;
}

export const run = async (server, { seconds }) => summarise((await repeatFor(seconds, () => latencies(server))).flat());
