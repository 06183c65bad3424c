// `timed` is how many of the players are timed, and `seconds` how long they are measured for.
import { targets } from "../lib/targets.js";

export const capacity = {
  players: {
    file: "capacity/players",
    targets: Object.keys(targets),
    sizes: [{ players: 15_000, timed: 1000, seconds: 15 }],
  },
};
