// Game after game: does the node's memory level off, and does it go back to idle?
import { setTimeout as sleep } from "node:timers/promises";
import { inParallel } from "../lib/loops.js";
import { lifeCycle } from "../scenarios/games.js";

const STAGES = 5;

async function counts({ address }) {
  const text = await (await fetch(`http://${address}/metrics`)).text();
  const gauge = (name) => Number(text.match(new RegExp(`^noughts_${name} (.+)$`, "m"))[1]);
  return ["tasks", "timers", "rooms", "sockets"].map((name) => `${gauge(name)} ${name}`).join(", ");
}

export async function run(server, { games }) {
  const state = async () => `${await counts(server)}, ${server.subscriptions()} subscriptions`;
  const before = await state();
  const nodeRssMiB = await inParallel(STAGES, 1, async () => {
    await inParallel(games / STAGES, 50, () => lifeCycle(server));
    await sleep(1000);
    return ((server.usage().rssBytes - server.redisUsage().rssBytes) / 2 ** 20).toFixed(1);
  });
  return { nodeRssMiB: nodeRssMiB.join(", "), before, after: await state() };
}
