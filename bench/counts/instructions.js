// The instructions that a node runs for each unit of a load: the median of three rounds, after one to warm it up.
import { count, underCallgrind } from "../lib/callgrind.js";
import { medianOfTries } from "../lib/medians.js";
import { idle, loads } from "./loads.js";

export const setup = { launcher: underCallgrind };

export async function run(server, { load, ...size }) {
  const play = (counted) => loads[load](server, counted, size);
  await play((task) => task());
  // The heartbeat goes by the wall clock, so a slower machine would otherwise charge more of it to each unit.
  const rest = await idle(server, (task) => count(server, task));
  return medianOfTries("instructions", () => play(async (task, units) => {
    const { instructions, seconds } = await count(server, task);
    const each = (instructions - (rest.instructions * seconds) / rest.seconds) / units;
    if (!(each > 0)) throw new Error("no instructions were counted");
    return { instructions: each };
  }));
}
