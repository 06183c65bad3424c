// The relay as a process. Usage: delay.js HOST PORT TO_PORT ROUND_TRIP_MS
import { listenAndRelay } from "../lib/relay.js";

const [host, ...numbers] = process.argv.slice(2);
const [port, toPort, roundTripMs] = numbers.map(Number);

await listenAndRelay({ host, port, toPort, roundTripMs });
console.log("listening");
