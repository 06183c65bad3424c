// A store that already holds many rooms: start-up, the lobby, and moves.
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { setTimeout as sleep } from "node:timers/promises";
import { inParallel, repeatFor } from "../lib/loops.js";
import { pacedRound, summarise, summariseRounds } from "../lib/paced.js";
import { NOUGHTS } from "../lib/targets.js";

const SEED = fileURLToPath(new URL("seed.py", import.meta.url));

export async function run(server, { stored }) {
  const python = join(dirname(NOUGHTS), "python");
  await server.crashAndRestart(async () => {
    execFileSync(python, [SEED, String(stored), server.store], { stdio: "inherit" });
    await sleep(stored ? 10_000 : 0); // Lets the disk, and any rewrite of Redis's log, finish.
  });
  const starts = await inParallel(3, 1, () => server.crashAndRestart());

  const hosts = await inParallel(50, 5, () => server.adapter.create(server.address, { public: true }));
  const listings = await inParallel(200, 1, async () => {
    const startedAt = performance.now();
    const rooms = await hosts[0].listRooms();
    if (rooms.length !== hosts.length) throw new Error(`${rooms.length} rooms were listed`);
    return performance.now() - startedAt;
  });
  await Promise.all(hosts.map((seat) => seat.leave()));
  const rounds = await repeatFor(8, () => pacedRound(server));
  return { startMs: summarise(starts).p50Ms, lobbyP50Ms: summarise(listings).p50Ms, ...summariseRounds(rounds) };
}
