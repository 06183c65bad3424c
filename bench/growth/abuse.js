// One address does its worst within the default limits. What does it make the node keep, and what do other rooms feel?
import { setTimeout as sleep } from "node:timers/promises";
import { someReview } from "../lib/coach.js";
import { kept, megabytes, megabytesADay } from "../lib/kept.js";
import { openLinks } from "../lib/link.js";
import { repeatFor } from "../lib/loops.js";
import { probed } from "../lib/probe.js";

// The game that is timed comes from 127.0.0.1.
const FROM = "127.0.0.2";
// The default of --megabytes-per-day, and the prices in the manual.
const QUOTA_BYTES = 250e6;
const PRICES = { create_tournament: 25_000, create: 4000, enter_tournament: 1000, rematch: 1000 };
const PRICE_OF_A_TABLE = 4000;
// Just within a socket's own rate.
const PAUSE_MS = 21;

export const setup = { logToFile: true, limits: true };

const longName = () => String.fromCodePoint(0x1f600 + Math.floor(Math.random() * 64)).repeat(24);
const all = (links, task) => Promise.all(links.map(task));

/** A tournament of rounds that are ended at once. With `leaving`, each round has new players, all of one name. */
async function tournament([host, ...players], ask, leaving) {
  const code = (await ask(host, { type: "create_tournament" })).tournament?.code;
  const enter = () => all(players, (link) => ask(link, { type: "enter_tournament", tournament: code, name: leaving ? "Ann" : longName() }));
  const leave = (links) => all(links, (link) => ask(link, { type: "leave_tournament" }));
  for (let round = 1; code && round <= 20; round += 1) {
    if (leaving || round === 1) await enter();
    if ((await ask(host, { type: "start_round", round })).type === "error") break;
    if (leaving) await leave(players);
    await ask(host, { type: "end_round", round });
  }
  await leave([host, ...players]);
}

/** Has every socket send `first`, and then the others in turn for as long as the load lasts. */
const looping = (first, ...others) => (links, ask, seconds) =>
  all(links, async (link) => {
    await ask(link, first());
    await repeatFor(seconds, async () => {
      for (const request of others) await Promise.all([ask(link, request()), sleep(PAUSE_MS)]);
    });
  });

const botGame = () => ({ type: "create", bot: "easy", name: longName() });
const ping = () => ({ type: "ping" });
const TRICKS = {
  rounds: (links, ask, seconds) => repeatFor(seconds, () => tournament(links, ask, false)),
  leavers: (links, ask, seconds) => repeatFor(seconds, () => tournament(links, ask, true)),
  renames: looping(() => ({ type: "create", public: true }), () => ({ type: "rename", name: longName() })),
  rematches: looping(botGame, () => ({ type: "resign" }), () => ({ type: "rematch" })),
  coach: looping(ping, someReview),
  pings: looping(ping, ping),
};

export async function run(server, { trick, sockets, seconds }) {
  const links = await openLinks([server.address], sockets, { from: FROM, skim: trick === "coach" });
  return probed(server, async ([probesRoom]) => {
    const [replies, stopAt] = [{}, performance.now() + seconds * 1000];
    let [charged, largestFrameBytes] = [0, 0];
    links[0].onFrame = (_, bytes) => (largestFrameBytes = Math.max(largestFrameBytes, bytes));
    async function ask(link, request) {
      if (performance.now() > stopAt) return { type: "error" };
      const reply = await link.ask(request);
      replies[reply.code ?? "done"] = (replies[reply.code ?? "done"] ?? 0) + 1;
      if (reply.type === "error") return reply;
      charged += request.type === "start_round" ? reply.tournament.pairings.length * PRICE_OF_A_TABLE : (PRICES[request.type] ?? 0);
      return reply;
    }
    const before = kept(server, probesRoom);
    await TRICKS[trick](links, ask, seconds);
    const after = kept(server, probesRoom);
    // The quota ends the load long before the day does. In its first day an address has it twice.
    const [added, unchecked] = [megabytes(before, after), megabytesADay(before, after)];
    const inADay = (name) => Math.min(unchecked[name], charged ? (added[name] * 2 * QUOTA_BYTES) / charged : Infinity);
    const overloaded = server.log().includes('"overloaded"');
    return { replies, overloaded, largestFrameBytes, chargedMB: charged / 1e6, ...added, storedMBADay: inADay("storedMB"), loggedMBADay: inADay("loggedMB") };
  });
}
