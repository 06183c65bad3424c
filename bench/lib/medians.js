// The median of each figure over several runs.
import { inParallel } from "./loops.js";

const TRIES = 3;

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/** Takes objects of one shape, in which a missing count is 0. If any of them failed, the result is that failure. */
export function medians(runs) {
  const [first] = runs;
  const failure = runs.find((run) => run?.error);
  if (failure) return failure;
  // A figure that one run never reached has no median.
  if (runs.some((run) => run === null)) return null;
  if (typeof first === "number") return median(runs);
  if (typeof first !== "object") return first;
  if (Array.isArray(first)) return first.map((_, index) => medians(runs.map((run) => run[index])));
  const each = (key) => [key, medians(runs.map((run) => (key in run ? run[key] : 0)))];
  return Object.fromEntries([...new Set(runs.flatMap(Object.keys))].map(each));
}

/** The medians of three tries on one server, with each try's figure called `key` to show the spread. */
export async function medianOfTries(key, task) {
  const tries = await inParallel(TRIES, 1, task);
  return { ...medians(tries), tries: tries.map((each) => each[key]) };
}
