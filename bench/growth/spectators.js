// One room with many spectators: the cost of each change there, and other rooms' latency with and without them.
import { setTimeout as sleep } from "node:timers/promises";
import { closeGames, openGames } from "../lib/game.js";
import { medianOfTries } from "../lib/medians.js";
import { pacedRound, playPaced, summariseRounds } from "../lib/paced.js";
import { startThread } from "../lib/thread.js";
import { measure } from "../lib/usage.js";

// Their nine moves each take 4.5 s, at 1,000 moves/s.
const OTHER_ROOMS = 500;
const SECONDS = 4.5;
// Five changes a second is far quicker than people play.
const PAUSE_MS = 200;
const SETTLE_MS = 1500;

export const setup = { logToFile: true };

async function otherRooms(server, meanwhile) {
  const games = await openGames(server, OTHER_ROOMS);
  await sleep(SETTLE_MS);
  const [round] = await Promise.all([playPaced(server, games), meanwhile?.()]);
  await closeGames(games);
  return summariseRounds([round]);
}

async function compare(server, spectators) {
  const alone = await otherRooms(server);
  const room = await startThread("spectators-worker.js", { address: server.address, spectators });
  try {
    const beside = await otherRooms(server, () => room.ask({ seconds: SECONDS, pauseMs: PAUSE_MS }));
    let changes;
    const { cpuSeconds } = await measure(server, async () => (changes = await room.ask({ seconds: 2, pauseMs: 0 })));
    return {
      cpuUsPerChange: (cpuSeconds * 1e6) / changes,
      otherRoomsP50Ms: beside.p50Ms,
      otherRoomsP99Ms: beside.p99Ms,
      p99WithoutMs: alone.p99Ms,
      p99Ratio: beside.p99Ms / alone.p99Ms,
    };
  } finally {
    await room.stop();
  }
}

export async function run(server, { spectators }) {
  await pacedRound(server);
  return medianOfTries("p99Ratio", () => compare(server, spectators));
}
