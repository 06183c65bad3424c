// A school behind one address, on the default limits: every class opens a tournament at once, and all play one round.
import { get } from "node:http";
import { Entrant } from "../lib/entrant.js";
import { kept, megabytes } from "../lib/kept.js";
import { Link } from "../lib/link.js";
import { inParallel } from "../lib/loops.js";
import { probed } from "../lib/probe.js";

// The game that is timed comes from 127.0.0.1.
const FROM = "127.0.0.2";
// A client pings after 2.5 s of quiet, or after 1 s while its clock runs.
const DIALLING = { from: FROM, pingMs: 1800 };
const ROUNDS_A_DAY = 40;
// How many of a class's phones are loading the page at any moment.
const LOADING = 10;

export const setup = { logToFile: true, limits: true };

function load(address, path) {
  return new Promise((resolve, reject) => {
    get(`http://${address}${path}`, { localAddress: FROM, agent: false }, (response) => {
      if (response.statusCode !== 200) reject(new Error(`${path} gave ${response.statusCode}`));
      let text = "";
      response.on("data", (part) => (text += part)).on("end", () => resolve(text));
    }).on("error", reject);
  });
}

async function loadPage(address, path) {
  const files = new Set((await load(address, path)).match(/static\/[\w./-]+/g));
  await Promise.all([...files].map((file) => load(address, `/${file}`)));
}

async function gather(address, size) {
  await loadPage(address, "/");
  const host = new Link(address, DIALLING);
  const { code } = (await host.demand({ type: "create_tournament", boards: true })).tournament;
  await load(address, `/t/${code}/qr.svg`);
  const pupils = await inParallel(size, LOADING, async (index) => {
    await loadPage(address, `/t/${code}`);
    const pupil = new Entrant(address, () => {}, DIALLING);
    await pupil.enter(code, `Pupil ${index + 1}`);
    return pupil;
  });
  return { host, pupils };
}

async function timed(task) {
  const startedAt = performance.now();
  await task();
  return performance.now() - startedAt;
}

/** Any refusal fails it. */
export function run(server, { classes, pupils: size }) {
  return probed(server, async ([probesRoom]) => {
    const before = kept(server, probesRoom);
    let school;
    const everyClass = (task) => timed(() => Promise.all(school.map(task)));
    const enteringMs = await timed(async () => (school = await inParallel(classes, classes, () => gather(server.address, size))));
    const seatingMs = await everyClass(({ host, pupils }) =>
      Promise.all([host.demand({ type: "start_round", round: 1 }), ...pupils.map((each) => each.sit())]),
    );
    const playingMs = await everyClass(async ({ pupils }) => {
      await Promise.all(pupils.map((each) => each.playBothGames()));
      await pupils[0].standings.until(({ status }) => status === "between");
    });
    const reportsMs = await everyClass(({ host }) => host.demand({ type: "tournament_report" }));
    const { storedMB, loggedMB } = megabytes(before, kept(server, probesRoom));
    const aDay = { rounds: ROUNDS_A_DAY, storedMB: storedMB * ROUNDS_A_DAY, loggedMB: loggedMB * ROUNDS_A_DAY };
    return { enteringMs, seatingMs, playingMs, reportsMs, storedMB, loggedMB, aDay };
  });
}
