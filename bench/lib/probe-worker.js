// Two players who play on and on, and time each change from its sending until the opponent sees it.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { DRAW } from "./game.js";
import { Player, seatPair } from "./player.js";

const { address, pauseMs } = workerData;
const players = [new Player(address), new Player(address)];
let samples = [];
let refusals = 0;
let sentAt = null;

async function change(sender, opponent, request, isSeen) {
  await sleep(pauseMs * (0.5 + Math.random())); // Chance keeps it out of step with the node's timers.
  sentAt = performance.now();
  const reply = sender.act(request);
  await opponent.until(isSeen);
  samples.push(performance.now() - sentAt);
  sentAt = null;
  await Promise.all([reply, sender.until(isSeen)]);
}

async function play() {
  for (let [x, o] = players; ; [x, o] = [o, x]) {
    for (const [index, cell] of DRAW.entries()) {
      const [mover, opponent] = index % 2 ? [o, x] : [x, o];
      await change(mover, opponent, { type: "move", cell }, ({ moves }) => moves.length > index);
    }
    // A rematch is stored as a move is. Untimed, it would be a gap in which a stall could hide.
    await change(x, o, { type: "rematch" }, (state) => state.rematch_offer !== null);
    await change(o, x, { type: "rematch" }, ({ status }) => status === "playing");
  }
}

for (const player of players) player.onRefusal = () => (refusals += 1);
await seatPair(players);
parentPort.postMessage(players[0].state.room);
play();

for (;;) {
  await once(parentPort, "message");
  // A move that is still waiting counts with its wait so far, or a node that never answered would look quick.
  const waiting = sentAt === null ? [] : [performance.now() - sentAt];
  parentPort.postMessage({ samples: [...samples, ...waiting], refusals });
  [samples, refusals] = [[], 0];
}
