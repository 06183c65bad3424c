// Each row of counts, with its load. A pace is slow enough for a node under valgrind to be idle between requests.
import { BOTH } from "../growth/plan.js";

const PACED = { load: "paced", rooms: 15, perSecond: 40 };
const FLAT_OUT = { load: "flat-out", rooms: 100 };
const GAME = { load: "game", games: 40 };
const PING = { load: "ping", rooms: 45, perSecond: 100 };

const row = (meter, size) => ({ file: `counts/${meter}`, targets: BOTH, sizes: [size] });

export const counts = {
  paced: row("instructions", PACED),
  "flat-out": row("instructions", FLAT_OUT),
  game: row("instructions", GAME),
  ping: row("instructions", PING),
  listing: row("instructions", { ...PACED, load: "listing", listings: 120, beside: "paced", rooms: 5 }),
  "lone-listing": row("instructions", { ...PACED, load: "lone-listing", beside: "paced", rooms: 5 }),
  "paced-calls": row("calls", PACED),
  "flat-out-calls": row("calls", FLAT_OUT),
  "game-calls": row("calls", GAME),
  "ping-calls": row("calls", PING),
};
