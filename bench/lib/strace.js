// Counts the system calls that a server makes, on all its threads.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const traceIn = (dir) => join(dir, "strace.out");

// With -D the process that was started is the server itself, and the tracer is its descendant.
export const underStrace = (dir) => ["strace", "-D", "-f", "-qq", "-e", "raw=all", "-o", traceIn(dir)];

/** Runs `task`; gives the server's calls meanwhile, in all and by name, and the seconds for which they were counted. */
export async function count({ dir }, task) {
  const from = statSync(traceIn(dir)).size;
  const startedAt = performance.now();
  await task();
  const seconds = (performance.now() - startedAt) / 1000;
  const counts = { calls: 0 };
  for (const [, name] of readFileSync(traceIn(dir)).toString("latin1", from).matchAll(/^\d+ +(\w+)\(/gm)) {
    counts[name] = (counts[name] ?? 0) + 1;
    counts.calls += 1;
  }
  return { counts, seconds };
}
