// Each row of counts, with its load. A pace is slow enough for a node under valgrind to be idle between requests.
import { BOTH } from "../growth/plan.js";

const row = (size) => ({ file: "counts/instructions", targets: BOTH, sizes: [size] });

export const counts = {
  paced: row({ load: "paced", rooms: 15, perSecond: 40 }),
  "flat-out": row({ load: "flat-out", rooms: 100 }),
  game: row({ load: "game", games: 40 }),
  ping: row({ load: "ping", rooms: 45, perSecond: 100 }),
};
