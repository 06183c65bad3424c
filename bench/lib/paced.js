// Moves at a steady rate, spread over many rooms.
import { setTimeout as sleep } from "node:timers/promises";
import { closeGames, DRAW, openGames, playMove } from "./game.js";
import { atRate } from "./loops.js";
import { measure, total } from "./usage.js";

export const MOVES_PER_SECOND = 1000;

export function summarise(samples) {
  samples.sort((a, b) => a - b);
  const percentile = (share) => samples[Math.ceil(share * samples.length) - 1];
  return { p50Ms: percentile(0.5), p99Ms: percentile(0.99), samples: samples.length };
}

/** Plays the first `count` moves of each game in turn; gives the cost, and each move's latency. */
export async function playPaced(server, games, count = DRAW.length) {
  const samples = [];
  const play = async (game, index) => samples.push(await playMove(game, index));
  const cost = await measure(server, () => atRate(MOVES_PER_SECOND, games, games.length * count, play));
  return { ...cost, samples };
}

export async function pacedRound(server, rooms = 200) {
  const games = await openGames(server, rooms);
  await sleep(100);
  const round = await playPaced(server, games);
  await closeGames(games);
  return round;
}

export function summariseRounds(rounds) {
  const samples = rounds.flatMap((round) => round.samples);
  return {
    ...summarise(samples),
    movesPerSecond: samples.length / total(rounds, "wallSeconds"),
    cpuUsPerMove: (total(rounds, "cpuSeconds") * 1e6) / samples.length,
  };
}
