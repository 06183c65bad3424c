// A room with spectators. Asked for `{ seconds, pauseMs }`, it plays for that long and answers with its count of changes.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import * as adapter from "../adapters/noughts.js";
import { CONNECTING, DRAW, openGame, playMove } from "./game.js";
import { inParallel, repeatFor } from "./loops.js";

const { address, spectators } = workerData;
const game = await openGame({ adapter, address });
const watchers = await inParallel(spectators, CONNECTING, () => adapter.watch(address, game[0].ticket));
const allSee = (seats, test) => Promise.all(seats.map(({ view }) => view.until(test)));
const watchersCatchUp = () => allSee(watchers, ({ version }) => version >= game[0].view.state.version);

/** Nine moves and the two requests of a rematch. With no pause, each waits for the spectators, so none is skipped. */
async function playOnce(pauseMs) {
  const between = () => (pauseMs ? sleep(pauseMs) : watchersCatchUp());
  for (const index of DRAW.keys()) {
    await between();
    await playMove(game, index);
  }
  await between();
  game[0].rematch();
  await allSee(game, (state) => state.rematch_offer !== null);
  await between();
  game[1].rematch();
  await allSee(game, ({ status }) => status === "playing");
  game.reverse();
}

parentPort.postMessage(null);
for (;;) {
  const [{ seconds, pauseMs }] = await once(parentPort, "message");
  const games = await repeatFor(seconds, () => playOnce(pauseMs));
  await watchersCatchUp();
  parentPort.postMessage(games.length * (DRAW.length + 2));
}
