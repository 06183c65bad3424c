// A TCP relay that holds back each chunk on a timer of its own, as distance does.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * Gives its running `traffic`, and `close`. With `handshake`, a new connection first waits one round trip, as TCP's does.
 * `traffic.bytes` are those sent back to whoever dialled.
 */
export async function listenAndRelay({ host, port, toPort, roundTripMs, handshake = false }) {
  const traffic = { connections: 0, bytes: 0 };
  // Timers of one length fire in the order in which they were set, so the bytes keep theirs.
  const later = (action) => setTimeout(action, roundTripMs / 2);

  function forward(from, to) {
    from.on("data", (chunk) => later(() => to.write(chunk)));
    from.on("end", () => later(() => to.end()));
    from.on("close", () => later(() => to.end()));
  }

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    traffic.connections += 1;
    near.on("error", () => {}); // A close follows.
    setTimeout(() => {
      if (near.destroyed) return;
      const far = connect({ host, port: toPort, noDelay: true, allowHalfOpen: true });
      far.on("error", () => {}).on("data", (chunk) => (traffic.bytes += chunk.length));
      forward(near, far);
      forward(far, near);
    }, handshake ? roundTripMs : 0);
  });
  await once(server.listen(port, host), "listening");
  return { traffic, close: () => server.close() };
}
