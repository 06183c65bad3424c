// Client for the noughts protocol.
import WebSocket from "ws";
import { View } from "../lib/view.js";

async function connect(address, greeting) {
  // No compression for any target: the peers' servers leave it off.
  const socket = new WebSocket(`ws://${address}/ws`, { perMessageDeflate: false });
  const send = (message) => socket.send(JSON.stringify(message));
  const closed = new Promise((resolve) => socket.once("close", resolve));
  const view = new View();
  const close = () => {
    socket.close(1000);
    return closed;
  };
  let onRooms;
  let onLeft;
  let onPong;
  let pings = 0;
  const seat = {
    view,
    ticket: null,
    move: (cell) => send({ type: "move", cell }),
    rematch: () => send({ type: "rematch" }),
    listRooms() {
      send({ type: "list_rooms" });
      return new Promise((resolve) => (onRooms = resolve));
    },
    ping() {
      send({ type: "ping", id: ++pings });
      return new Promise((resolve) => (onPong = resolve));
    },
    /** Gives the seat up, where `leave` only closes the socket. */
    quit() {
      send({ type: "leave" });
      return new Promise((resolve) => (onLeft = resolve)).then(close);
    },
    leave: close,
  };

  socket.on("open", () => send(greeting));
  socket.on("error", (error) => view.fail(error.message));
  socket.on("close", () => view.fail("connection closed"));
  socket.on("message", (data) => {
    const { type, room, token, state, code, rooms } = JSON.parse(data);
    if (type === "error") view.fail(code);
    if (type === "rooms") onRooms(rooms);
    if (type === "left") onLeft?.();
    if (type === "pong") onPong();
    if (type === "joined") seat.ticket = { room, token };
    if (type === "joined" || type === "state") {
      view.update(view.state?.version > state.version ? view.state : state);
    }
  });

  try {
    await view.until(() => seat.ticket !== null);
  } catch (error) {
    socket.terminate();
    throw error;
  }
  return seat;
}

export const create = (address, options) => connect(address, { type: "create", name: "A", mark: "X", ...options });

export const watch = (address, { room }) => connect(address, { type: "watch", room });

export const join = (address, { room }) => connect(address, { type: "join", room, name: "B" });
