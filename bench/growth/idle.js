// What a node with nobody on it writes to its store.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const ALONE_SECONDS = 12;
const DAY_SECONDS = 86_400;

const appended = ({ dir }) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => name.endsWith(".aof"))
    .reduce((sum, name) => sum + statSync(join(dir, name)).size, 0);

// SQLite writes over the same pages, so its files' sizes would show nothing.
const written = ({ pid }) => Number(readFileSync(`/proc/${pid()}/io`, "utf8").match(/^wchar: (\d+)/m)[1]);

export async function run(server, { seconds }) {
  const bytes = server.store === server.dir ? written : appended;
  await sleep(ALONE_SECONDS * 1000);
  const before = bytes(server);
  await sleep(seconds * 1000);
  return { bytesPerDay: ((bytes(server) - before) * DAY_SECONDS) / seconds };
}
