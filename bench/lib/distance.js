// Puts Redis at a distance. The relay has its own process, so that a busy driver cannot lengthen the delay.
import { once } from "node:events";
import { connect } from "node:net";
import { fileURLToPath } from "node:url";
import { Child } from "./child.js";
import { inParallel } from "./loops.js";
import { median } from "./medians.js";
import { freePort, HOST } from "./ports.js";

const RELAY = fileURLToPath(new URL("../servers/delay.js", import.meta.url));
const PINGS = 31;

async function timePings(port) {
  const socket = connect({ host: HOST, port, noDelay: true });
  const samples = await inParallel(PINGS, 1, async () => {
    const sentAt = performance.now();
    socket.write("PING\r\n");
    await once(socket, "data", { signal: AbortSignal.timeout(5000) });
    return performance.now() - sentAt;
  });
  socket.destroy();
  return median(samples);
}

/** Gives the relay's port, and the round trip as measured: timers overshoot. */
export async function startRelay(redisPort, redisMs) {
  const port = await freePort();
  const child = new Child([process.execPath, RELAY, HOST, port, redisPort, redisMs].map(String));
  await child.waitUntil(() => child.output.includes("listening"));
  return { port, roundTripMs: await timePings(port), stop: () => child.stop() };
}
