// The CPU of listing 50 public rooms, beside that of a move. Both come 1,000 times a second.
import { withLobby } from "../lib/lobby.js";
import { inParallel } from "../lib/loops.js";
import { medianOfTries } from "../lib/medians.js";
import { MOVES_PER_SECOND, pacedRound, summariseRounds } from "../lib/paced.js";
import { measure } from "../lib/usage.js";

const LISTINGS = 4000;

async function compare(server) {
  const { cpuUsPerMove } = summariseRounds(await inParallel(2, 1, () => pacedRound(server)));
  const { cpuSeconds } = await withLobby(server, (list) => measure(server, () => list(LISTINGS, MOVES_PER_SECOND)));
  const cpuUsPerListing = (cpuSeconds * 1e6) / LISTINGS;
  return { cpuUsPerListing, cpuUsPerMove, toOneMove: cpuUsPerListing / cpuUsPerMove };
}

export async function run(server) {
  await pacedRound(server);
  return medianOfTries("toOneMove", () => compare(server));
}
