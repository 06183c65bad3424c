// Spectators who all connect and enter the probe's own room at once.
import { Link } from "../lib/link.js";
import { probed } from "../lib/probe.js";
import { Tally } from "../lib/tally.js";

const SPECTATORS = 1000;
const PATIENCE_SECONDS = 30;
// Each move goes to every spectator, so a quicker probe would itself be the load.
const PAUSE_MS = 50;

export const setup = { logToFile: true };

export function run(server) {
  function enter([room]) {
    const tally = new Tally();
    for (let count = 0; count < SPECTATORS; count += 1) tally.track(new Link(server.address).ask({ type: "watch", room }));
    return tally.report(PATIENCE_SECONDS);
  }
  return probed(server, enter, { pauseMs: PAUSE_MS });
}
