// How long the commands that need no server take to answer: the median of 15 runs.
import { execFileSync } from "node:child_process";
import { summarise } from "../lib/paced.js";
import { NOUGHTS } from "../lib/targets.js";

function time(...args) {
  const samples = Array.from({ length: 15 }, () => {
    const startedAt = performance.now();
    execFileSync(NOUGHTS, args);
    return performance.now() - startedAt;
  });
  return summarise(samples).p50Ms;
}

export const run = () => ({ helpMs: time("--help"), solveMs: time("solve", "b2") });
