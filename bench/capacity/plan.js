// `step` is the stride in players, `timed` how many of them are timed, and `seconds` how long each step is measured for.
import { BOTH } from "../growth/plan.js";

export const capacity = {
  players: {
    file: "capacity/players",
    targets: [...BOTH, "colyseus"],
    sizes: [{ step: 4000, most: 100_000, timed: 1000, seconds: 6 }],
  },
};
