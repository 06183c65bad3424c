// A TCP relay that holds back each chunk on a timer of its own, as distance does.
// Usage: delay.js HOST PORT TO_PORT ROUND_TRIP_MS
import { connect, createServer } from "node:net";

const [host, port, toPort, roundTripMs] = process.argv.slice(2);

// Timers of one length fire in the order in which they were set, so the bytes keep theirs.
const later = (action) => setTimeout(action, roundTripMs / 2);

function forward(from, to) {
  from.on("data", (chunk) => later(() => to.write(chunk)));
  from.on("close", () => later(() => to.end()));
  from.on("error", () => {}); // A close follows.
}

createServer({ noDelay: true }, (near) => {
  const far = connect({ host, port: Number(toPort), noDelay: true });
  forward(near, far);
  forward(far, near);
}).listen(Number(port), host, () => console.log("listening"));
