// A store that already holds many rooms: start-up, the lobby, and moves.
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { setTimeout as sleep } from "node:timers/promises";
import { checkListing, openPublicRooms } from "../lib/lobby.js";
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

  const hosts = await openPublicRooms(server);
  const listings = await inParallel(200, 1, async () => {
    const startedAt = performance.now();
    await checkListing(hosts);
    return performance.now() - startedAt;
  });
  await Promise.all(hosts.map((seat) => seat.leave()));
  const rounds = await repeatFor(8, () => pacedRound(server));
  return { startMs: summarise(starts).p50Ms, lobbyP50Ms: summarise(listings).p50Ms, ...summariseRounds(rounds) };
}
