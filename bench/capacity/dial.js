import WebSocket from "ws";
import { View } from "../lib/view.js";

// Loopback has 28,000 ports for each pair of addresses, and finding a free one gets slow when half are taken.
const SOURCES = 32;
let dialled = 0;

/** A socket from the next of several loopback addresses, and a view that fails when it ends. */
export function dial(url) {
  const localAddress = `127.0.0.${1 + (dialled++ % SOURCES)}`;
  const socket = new WebSocket(url, { localAddress, perMessageDeflate: false, skipUTF8Validation: true, handshakeTimeout: 20_000 });
  const view = new View();
  const closed = new Promise((resolve) => socket.once("close", resolve));
  socket.on("error", (error) => view.fail(error.message));
  socket.on("close", () => view.fail("connection closed"));
  return { socket, view, closed };
}
