// The node's system calls for each unit of a load, in all and by name.
import { count, underStrace } from "../lib/strace.js";
import { countRounds } from "./rounds.js";

const FEWEST_SHOWN = 0.05;

export const setup = { launcher: underStrace };

export async function run(server, size) {
  const { calls, tries, ...byName } = await countRounds(server, count, "calls", size);
  const shown = Object.entries(byName).filter(([, each]) => each >= FEWEST_SHOWN);
  return { calls, tries, byName: Object.fromEntries(shown.sort(([, a], [, b]) => b - a)) };
}
