// One room with an audience: the cost of each change there, then other rooms' latency while it plays on.
import { setTimeout as sleep } from "node:timers/promises";
import { DRAW, openGame, playMove } from "../lib/game.js";
import { inParallel, repeatFor } from "../lib/loops.js";
import { pacedRound, summariseRounds } from "../lib/paced.js";
import { measure } from "../lib/usage.js";

const SECONDS = 6;
// Five moves a second is far quicker than people play.
const PAUSE_MS = 200;

export async function run(server, { audience }) {
  let game = await openGame(server);
  const crowd = await inParallel(audience, 25, () => server.adapter.watch(server.address, game[0].ticket));
  const everyone = (test) => Promise.all([...game, ...crowd].map(({ view }) => view.until(test)));

  /** Nine moves and the two requests of a rematch, each seen by everyone. Gives the count of changes. */
  async function playOnce(pause) {
    for (const index of DRAW.keys()) {
      if (pause) await sleep(pause);
      await playMove(game, index);
      await everyone(({ moves }) => moves.length === index + 1);
    }
    for (const seat of game) seat.rematch();
    await everyone(({ status }) => status === "playing");
    game = game.toReversed();
    return DRAW.length + 2;
  }

  await sleep(1500);
  let changes;
  const { cpuSeconds } = await measure(server, async () => {
    changes = (await repeatFor(SECONDS, () => playOnce(0))).reduce((sum, count) => sum + count);
  });
  const [rounds] = await Promise.all([
    repeatFor(SECONDS, () => pacedRound(server)),
    repeatFor(SECONDS + 2, () => playOnce(PAUSE_MS)),
  ]);
  await Promise.all([...game, ...crowd].map((seat) => seat.leave()));
  const { p50Ms, p99Ms } = summariseRounds(rounds);
  return { cpuUsPerChange: (cpuSeconds * 1e6) / changes, otherRoomsP50Ms: p50Ms, otherRoomsP99Ms: p99Ms };
}
