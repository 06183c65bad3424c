// A store full of rooms is backed up beside a game, and then restored into an empty store of the same kind.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { probed } from "../lib/probe.js";
import { fill } from "./erase.js";

export const setup = { logToFile: true };

async function timed(rooms, ...words) {
  const [child, startedAt] = [spawn(process.env.NOUGHTS ?? "noughts", words), performance.now()];
  let [said, peakMiB] = ["", 0];
  child.stdout.on("data", (text) => { said += text; });
  const watching = setInterval(() => {
    try {
      peakMiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024;
    } catch {}
  }, 50);
  await once(child, "close");
  clearInterval(watching);
  if (!(Number(/(\d+) rooms/.exec(said)?.[1]) >= rooms)) throw new Error(`${words[0]} said: ${said}`);
  return { seconds: (performance.now() - startedAt) / 1000, peakMiB };
}

export async function run(server, { rooms }) {
  await fill(server, rooms);
  const [file, isRedis] = [join(server.dir, "site.backup"), server.store !== server.dir];
  const option = isRedis ? "--redis" : "--data";
  const backup = await probed(server, () => timed(rooms, "backup", file, option, server.store));
  const restore = await timed(rooms, "restore", file, option, `${server.store}/1`);
  return { ...backup, fileMiB: statSync(file).size / 2 ** 20, restoreSeconds: restore.seconds, restorePeakMiB: restore.peakMiB };
}
