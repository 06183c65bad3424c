// The median of each figure over several runs, and our ratios to Colyseus within each run.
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

const MEASURES = [
  ["CPU per game", (r) => r.games?.cpuUsPerGame],
  ["CPU per move", (r) => r.moves?.cpuUsPerMove],
  ["CPU per paced move", (r) => r.latency?.paced?.cpuUsPerMove],
  ["Memory per idle room", (r) => r.memory?.rssKiBPerRoom],
  ["Paced p99", (r) => r.latency?.paced?.p99Ms],
];

/** One line for each measure that has both sides: the median ratio, then each run's. */
export function ratios(runs) {
  const ours = Object.keys(runs[0]).filter((name) => name.startsWith("noughts"));
  return MEASURES.flatMap(([label, figure]) =>
    ours.flatMap((name) => {
      const each = runs.map((run) => {
        const theirs = Object.keys(run).filter((other) => other.startsWith("colyseus")).map((other) => figure(run[other]));
        return figure(run[name]) / Math.min(...theirs.filter(Number.isFinite));
      });
      const all = each.map((ratio) => ratio.toFixed(2)).join(", ");
      return each.every((ratio) => ratio > 0) ? [`${label}, to the best Colyseus: ${name} ${median(each).toFixed(2)} (${all})`] : [];
    }),
  );
}
