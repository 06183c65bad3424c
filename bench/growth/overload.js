// More work for the coach than one core can do, sent whether or not it is answered. Does the node say so, and recover?
import { setTimeout as sleep } from "node:timers/promises";
import { someAnalysis, someReview } from "../lib/coach.js";
import { openLinks } from "../lib/link.js";
import { repeatFor, waitFor } from "../lib/loops.js";
import { median } from "../lib/medians.js";
import { probed } from "../lib/probe.js";
import { Tally } from "../lib/tally.js";

const SOCKETS = 2500;
const PER_SECOND = 10_000;
const SECONDS = 10;
const PATIENCE_SECONDS = 15;
const CHECK_EVERY_MS = 100;
// Good health must last this long to count as recovery.
const STEADY_MS = 1000;

export const setup = { logToFile: true };

async function flood(links, tally) {
  const startedAt = performance.now();
  let sent = 0;
  await repeatFor(SECONDS, async () => {
    await sleep(5);
    const due = Math.min((performance.now() - startedAt) / 1000, SECONDS) * PER_SECOND;
    for (; sent < due; sent += 1) tally.track(links[sent % SOCKETS].ask(Math.random() < 0.8 ? someReview() : someAnalysis()));
  });
}

function watchHealth(server) {
  const health = { went503: false, checksUnanswered: 0, wellSince: performance.now(), watching: true };
  (async () => {
    while (health.watching) {
      const status = await server.health();
      health.went503 ||= status === 503;
      if (status === null) health.checksUnanswered += 1;
      health.wellSince = status === 200 ? (health.wellSince ?? performance.now()) : null;
      await sleep(CHECK_EVERY_MS);
    }
  })();
  return health;
}

export async function run(server) {
  const links = await openLinks([server.address], SOCKETS, { skim: true });
  return probed(server, async () => {
    const tally = new Tally();
    const health = watchHealth(server);
    const startedAt = performance.now();
    await flood(links, tally);
    const stoppedAt = performance.now();
    const recovered = () => health.wellSince !== null && performance.now() - Math.max(health.wellSince, stoppedAt) > STEADY_MS;
    const [report] = await Promise.all([tally.report(PATIENCE_SECONDS), waitFor(PATIENCE_SECONDS, recovered)]);
    health.watching = false;

    const shed = tally.refused.filter(({ code }) => code === "unavailable");
    return {
      ...report,
      firstRefusalMs: shed.length ? shed[0].at - startedAt : null,
      refusalP50Ms: median(shed.map(({ ms }) => ms)) ?? null,
      healthWent503: health.went503,
      healthChecksUnanswered: health.checksUnanswered,
      healthyAgainMs: health.wellSince === null ? null : Math.max(0, health.wellSince - stoppedAt),
      loggedOverloaded: /"event": ?"overloaded"/.test(server.log()),
    };
  });
}
