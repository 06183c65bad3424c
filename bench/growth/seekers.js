// Seekers on three nodes who all ask for a quick match at once. One is served when it has an opponent.
import { openLinks } from "../lib/link.js";
import { inParallel } from "../lib/loops.js";
import { probed } from "../lib/probe.js";
import { Tally } from "../lib/tally.js";

const SEEKERS = 2000;
const NODES = 3;
const PATIENCE_SECONDS = 25;

export const setup = { logToFile: true };

async function seek(link) {
  const paired = new Promise((resolve) => {
    link.onState = ({ status }) => status === "playing" && resolve({ type: "state" });
  });
  const reply = await link.ask({ type: "quick_match" });
  return reply.type === "error" ? reply : paired;
}

export async function run(server) {
  const addresses = [server.address, ...(await inParallel(NODES - 1, 1, () => server.addNode()))];
  const links = await openLinks(addresses, SEEKERS);
  async function seekAll() {
    const tally = new Tally();
    for (const link of links) tally.track(seek(link));
    const report = await tally.report(PATIENCE_SECONDS);
    return { allPairedMs: report.served === SEEKERS ? report.worstMs : null, ...report };
  }
  return probed(server, seekAll, { addresses });
}
