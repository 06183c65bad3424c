// Sends what Colyseus's SDK sends, and decodes no state: the SDK is too heavy for one core to run a whole load of it.
// The server pings every socket each 3 s, and `ws` answers.
import { dial } from "./dial.js";

const [JOIN_ROOM, ERROR, LEAVE_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH] = [10, 11, 12, 13, 14, 15];

const shortString = (text) => [0xa0 | text.length, ...Buffer.from(text)];

async function enter(address, path, name) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ name }) };
  const response = await fetch(`http://${address}/matchmake/${path}`, request);
  const { processId, roomId, sessionId, error } = await response.json();
  if (!response.ok) throw new Error(error);
  const { socket, view, closed } = dial(`ws://${address}/${processId}/${roomId}?sessionId=${sessionId}`);
  const send = (code, ...strings) => socket.send(Buffer.from([code, ...strings.flatMap(shortString)]));

  socket.on("message", ([code]) => {
    if (code === JOIN_ROOM) send(JOIN_ROOM);
    if (code === ERROR || code === ROOM_DATA) view.fail("refused");
    // The creator's first state is the only one in which the room is waiting.
    if (code === ROOM_STATE || code === ROOM_STATE_PATCH) view.update({ status: name === "A" && !view.state ? "waiting" : "playing" });
  });

  await view.until(() => true);
  return {
    view,
    ticket: { room: roomId },
    move: (cell) => send(ROOM_DATA, "move", cell),
    rematch: () => send(ROOM_DATA, "rematch"),
    leave() {
      send(LEAVE_ROOM);
      return closed;
    },
  };
}

export const create = (address) => enter(address, "create/tic-tac-toe", "A");

export const join = (address, { room }) => enter(address, `joinById/${room}`, "B");
