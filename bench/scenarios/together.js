// Games, moves, paced moves and lone moves on one server, so that they share the warm-up that a JIT needs.
import { repeatFor } from "../lib/loops.js";
import { pacedRound, summariseRounds } from "../lib/paced.js";
import * as games from "./games.js";
import * as lone from "./lone.js";
import * as moves from "./moves.js";

/** A result by scenario. A failure is that of all three. */
export const apart = (result) => (result.error ? { moves: result, games: result, latency: result } : result);

export async function run(server, { warmUpSeconds, seconds }) {
  // A round of moves opens and closes its games too, so each of these also warms up the other.
  const size = { warmUpSeconds: warmUpSeconds / 2, seconds };
  return {
    moves: await moves.run(server, size),
    games: await games.run(server, size),
    latency: {
      paced: summariseRounds(await repeatFor(seconds, () => pacedRound(server))),
      lone: await lone.run(server, size),
    },
  };
}
