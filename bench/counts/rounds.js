// What a node does for each unit of a load. A meter runs a task, and gives `{ counts, seconds }`: the counts are by name.
import { medianOfTries } from "../lib/medians.js";
import { idle, loads } from "./loads.js";

/** Gives a function that counts one round of a load. */
async function calibrate(server, meter) {
  // The heartbeat goes by the wall clock, so a slower machine would otherwise charge more of it to each unit.
  const rest = await idle(server, (task) => meter(server, task));
  return async (task, units) => {
    const { counts, seconds } = await meter(server, task);
    const each = (name) => (counts[name] - ((rest.counts[name] ?? 0) * seconds) / rest.seconds) / units;
    return Object.fromEntries(Object.keys(counts).map((name) => [name, each(name)]));
  };
}

/** The median of three rounds, after one that warms the node up. `beside` is a load to take each round's ratio to. */
export async function countRounds(server, meter, key, { load, beside, ...size }) {
  const play = (name, counted) => loads[name](server, counted, size);
  for (const name of beside ? [load, beside] : [load]) await play(name, (task) => task());
  const counted = await calibrate(server, meter);
  return medianOfTries(key, async () => {
    const counts = await play(load, counted);
    if (!(counts[key] > 0)) throw new Error(`no ${key} were counted`);
    return beside ? { ...counts, ratio: counts[key] / (await play(beside, counted))[key] } : counts;
  });
}
