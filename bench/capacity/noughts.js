// Sends what the bundled clients send: an id and guards with each change, and a ping whenever the socket has been quiet.
import { dial } from "./dial.js";

const PING_AFTER_MS = 2500;

async function enter(address, greeting) {
  const { socket, view, closed } = dial(`ws://${address}/ws`);
  let lastId = 0;
  const ask = (request) => socket.send(JSON.stringify({ ...request, id: ++lastId }));
  const position = () => ({ game: view.state.game, ply: view.state.moves.length });
  let pinger;

  socket.on("open", () => {
    pinger = setTimeout(() => ask({ type: "ping" }), PING_AFTER_MS);
    ask(greeting);
  });
  socket.on("close", () => clearTimeout(pinger));
  socket.on("message", (data) => {
    const { type, state, code } = JSON.parse(data);
    pinger.refresh();
    if (type === "error") view.fail(code);
    // No more is kept, as copying thousands of whole states is what the driver's collector would spend its time on.
    if (state) view.update({ room: state.room, status: state.status, game: state.game, version: state.version, moves: state.moves });
  });

  await view.until(() => true);
  return {
    view,
    ticket: { room: view.state.room },
    move: (cell) => ask({ type: "move", cell, ...position() }),
    rematch: () => ask({ type: "rematch", ...position(), if_version: view.state.version }),
    leave() {
      socket.close(1000);
      return closed;
    },
  };
}

export const create = (address) => enter(address, { type: "create", name: "A", mark: "X" });

export const join = (address, { room }) => enter(address, { type: "join", room, name: "B" });
