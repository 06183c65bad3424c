// Time from sending a move until the opponent sees it: in one room, then in 200 paced rooms.
import { setTimeout as sleep } from "node:timers/promises";
import { closeGame, DRAW, openGame, playMove } from "../lib/game.js";
import { repeatFor } from "../lib/loops.js";
import { pacedRound, summarise, summariseRounds } from "../lib/paced.js";
import { warmUp } from "./moves.js";

// A random pause keeps the player from falling in step with a 50 ms patch timer.
const MAX_PAUSE_MS = 50;

async function loneGame(server, samples) {
  const game = await openGame(server);
  for (const index of DRAW.keys()) {
    await sleep(Math.random() * MAX_PAUSE_MS);
    samples.push(await playMove(game, index));
  }
  await closeGame(game);
}

export async function run(server, { warmUpSeconds, seconds }) {
  await warmUp(server, warmUpSeconds);
  const lone = [];
  await repeatFor(seconds * 0.75, () => loneGame(server, lone));
  const rounds = await repeatFor(seconds * 0.75, () => pacedRound(server));
  return { oneRoom: summarise(lone), paced: summariseRounds(rounds) };
}
