// Counts the instructions that a server runs, on all its threads but not in the kernel.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const DUMP = "callgrind.out";
const CONTROL_TIMEOUT_MS = 30_000;
const pipesIn = (dir) => `--vgdb-prefix=${join(dir, "vgdb")}`;

// A fixed seed gives every run the same collisions in its dictionaries.
export const underCallgrind = (dir) => [
  "env", "PYTHONHASHSEED=0", "valgrind", "--quiet", "--tool=callgrind", "--instr-atstart=no",
  pipesIn(dir), `--callgrind-out-file=${join(dir, DUMP)}`,
];

/** Runs `task`; gives the server's instructions meanwhile, and the seconds for which they were counted. */
export async function count({ dir, pid }, task) {
  const control = (...args) =>
    promisify(execFile)("callgrind_control", [pipesIn(dir), ...args, String(pid())], { timeout: CONTROL_TIMEOUT_MS });
  await control("-i", "on");
  const startedAt = performance.now();
  await task();
  await control("-i", "off");
  const seconds = (performance.now() - startedAt) / 1000;
  await control("--dump");

  const name = readdirSync(dir).find((each) => each.startsWith(`${DUMP}.`));
  if (!name) throw new Error("callgrind wrote no counts: NOUGHTS must be the server itself, not a wrapper");
  const instructions = Number(readFileSync(join(dir, name), "latin1").match(/^totals: (\d+)/m)[1]);
  rmSync(join(dir, name));
  return { instructions, seconds };
}
