// The work that is counted. A load sets its scene, gives `counted` a task and how many units of work that is, and clears up.
import { setTimeout as sleep } from "node:timers/promises";
import { closeGames, DRAW, openGames, playMove, playMoves } from "../lib/game.js";
import { atRate, inParallel } from "../lib/loops.js";
import { lifeCycle } from "../scenarios/games.js";

// Long enough for the timers that follow an arrival or a departure to have run.
const SETTLE_MS = 1200;
const IDLE_MS = 2000;
const GAMES_AT_ONCE = 10;

async function inRooms(server, rooms, counted, play) {
  const games = await openGames(server, rooms);
  await sleep(SETTLE_MS);
  const result = await counted(() => play(games), rooms * DRAW.length);
  await closeGames(games);
  return result;
}

/** A node with someone in a room, so that its heartbeat runs as it does under a load. */
export const idle = (server, counted) => inRooms(server, 1, counted, () => sleep(IDLE_MS));

export const loads = {
  paced: (server, counted, { rooms, perSecond }) =>
    inRooms(server, rooms, counted, (games) => atRate(perSecond, games, rooms * DRAW.length, playMove)),

  "flat-out": (server, counted, { rooms }) =>
    inRooms(server, rooms, counted, (games) => Promise.all(games.map((game) => playMoves(game)))),

  ping: (server, counted, { rooms, perSecond }) =>
    inRooms(server, rooms, counted, (games) => atRate(perSecond, games, rooms * DRAW.length, ([x]) => x.ping())),

  game: (server, counted, { games }) =>
    counted(async () => {
      await inParallel(games, GAMES_AT_ONCE, () => lifeCycle(server));
      await sleep(SETTLE_MS);
    }, games),
};
