// Visitors who all arrive on the home page at once, and stay: it lists the public rooms every five seconds.
import { setTimeout as sleep } from "node:timers/promises";
import { Link } from "../lib/link.js";
import { checkListing, openPublicRooms } from "../lib/lobby.js";
import { inParallel } from "../lib/loops.js";
import { probed } from "../lib/probe.js";
import { Tally } from "../lib/tally.js";

const VISITORS = 3000;
const REFRESH_MS = 5000;
const LISTINGS = 3;
const PATIENCE_SECONDS = 10;

export const setup = { logToFile: true };

async function visit(address, tally) {
  const link = new Link(address, { skim: true });
  for (let listing = 0; listing < LISTINGS; listing += 1) {
    if (listing) await sleep(REFRESH_MS);
    tally.track(link.ask({ type: "list_rooms" }));
  }
}

export async function run(server) {
  await checkListing(await openPublicRooms(server));
  return probed(server, async () => {
    const tally = new Tally();
    await inParallel(VISITORS, VISITORS, () => visit(server.address, tally));
    return tally.report(PATIENCE_SECONDS);
  });
}
