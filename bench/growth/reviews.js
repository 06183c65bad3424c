// A few sockets that each send at once nearly as many reviews as the default rate limit allows.
import { someReview } from "../lib/coach.js";
import { openLinks } from "../lib/link.js";
import { probed } from "../lib/probe.js";
import { Tally } from "../lib/tally.js";

const SOCKETS = 10;
const EACH = 190;
const PATIENCE_SECONDS = 20;

export const setup = { logToFile: true };

export async function run(server) {
  const links = await openLinks([server.address], SOCKETS, { skim: true });
  return probed(server, () => {
    const tally = new Tally();
    for (const link of links) for (let count = 0; count < EACH; count += 1) tally.track(link.ask(someReview()));
    return tally.report(PATIENCE_SECONDS);
  });
}
