// What a load adds to the store and the log, and what that comes to in a day.
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { NOUGHTS } from "./targets.js";

const DAY_SECONDS = 86_400;
const PAGES_IN_USE = `import sqlite3, sys
ask = lambda name: sqlite3.connect(sys.argv[1]).execute(f"PRAGMA {name}").fetchone()[0]
print((ask("page_count") - ask("freelist_count")) * ask("page_size"))`;

/** The bytes in the embedded store's pages or in Redis's memory, and in the log's lines of all rooms but one. */
export function kept(server, but) {
  const stored = server.store === server.dir
    ? execFileSync(join(dirname(NOUGHTS), "python"), ["-c", PAGES_IN_USE, join(server.dir, "rooms.db")])
    : server.askRedis("info", "memory").match(/^used_memory_dataset:(\d+)/m)[1];
  const lines = server.log().split("\n").filter((line) => !line.includes(but));
  return { stored: Number(stored), logged: Buffer.byteLength(lines.join("\n")), at: performance.now() };
}

export const megabytes = (before, after) => ({
  storedMB: (after.stored - before.stored) / 1e6,
  loggedMB: (after.logged - before.logged) / 1e6,
});

/** As if the load went on all day at this rate. */
export function megabytesADay(before, after) {
  const times = (DAY_SECONDS * 1000) / (after.at - before.at);
  const { storedMB, loggedMB } = megabytes(before, after);
  return { storedMB: storedMB * times, loggedMB: loggedMB * times };
}
