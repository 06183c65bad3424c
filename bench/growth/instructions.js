// The node's instructions for each move, which hold steady on a machine whose speed does not.
import { setTimeout as sleep } from "node:timers/promises";
import { count, underCallgrind } from "../lib/callgrind.js";
import { closeGames, DRAW, openGames, playMove, playMoves } from "../lib/game.js";
import { inParallel } from "../lib/loops.js";

const ROOMS = 100;
const ROUNDS = 3;
const IDLE_MS = 3000;
// Long enough for the timers that follow an arrival or a departure to have run.
const SETTLE_MS = 1200;

export const setup = { launcher: underCallgrind };

// The rooms take turns, so that no socket is quiet for long enough to be pinged.
async function oneAtATime(games) {
  for (const index of DRAW.keys()) for (const game of games) await playMove(game, index);
}

const allAtOnce = (games) => Promise.all(games.map((game) => playMoves(game)));

async function withGames(server, task) {
  const games = await openGames(server, ROOMS);
  await sleep(SETTLE_MS);
  const result = await task(games);
  await closeGames(games);
  return result;
}

export async function run(server) {
  for (const play of [oneAtATime, allAtOnce]) await withGames(server, play);
  // The heartbeat goes by the wall clock, so a slower machine would otherwise charge more of it to each move.
  const idle = await withGames(server, () => count(server, () => sleep(IDLE_MS)));
  const idlePerSecond = idle.instructions / idle.seconds;

  async function perMove(play) {
    const rounds = await inParallel(ROUNDS, 1, async () => {
      const { instructions, seconds } = await withGames(server, (games) => count(server, () => play(games)));
      return Math.round((instructions - idlePerSecond * seconds) / (ROOMS * DRAW.length));
    });
    // Rounds fall into two groups a few percent apart, between which a median would jump.
    return { perMove: Math.round(rounds.reduce((sum, each) => sum + each) / ROUNDS), rounds };
  }

  return {
    oneAtATime: await perMove(oneAtATime),
    allAtOnce: await perMove(allAtOnce),
    idlePerSecond: Math.round(idlePerSecond),
  };
}
