// The front page: a board to play on at once, other ways to start a game, and rooms to go to.
import { attempt, keepFresh, onClick, onSubmit, showOutages, withdrawComplaint } from "./actions.js";
import { Board } from "./board.js";
import { EMPTY, withMark } from "./cells.js";
import { byId, field, setLine, showPage } from "./dom.js";
import { fillList, roomRow } from "./lists.js";
import { prefer, preferences } from "./preferences.js";
import { goToRoom } from "./room.js";
import { timeControl } from "./words.js";

/** @param {State} state */
function publicRow(state) {
  if (state.result) return roomRow(state, "Finished", "See");
  return roomRow(state, timeControl(state), state.status === "waiting" ? "Play" : "Watch");
}

/** @returns {Ask<"create">} */
function options() {
  const [initial, increment] = field("clock").value.split("+").map(Number);
  return { type: "create", mark: field("mark").value, clock: initial ? { initial, increment } : null, public: field("public").checked };
}

/** @param {import("./client.js").Client} client */
export function homePage(client) {
  showPage("home", "noughts");
  field("name").value = client.seats.name;
  byId("name").addEventListener("input", () => {
    client.seats.name = field("name").value;
    withdrawComplaint();
  });
  /** @param {Ask<"create" | "quick_match">} request */
  const start = (request) => client.start(request).then(() => goToRoom(client));
  for (const level of ["easy", "perfect"]) {
    field(level).checked = preferences().bot === level;
    byId(level).addEventListener("change", () => prefer({ bot: level }));
  }
  const board = new Board(byId("board"), (cell, button) =>
    attempt(button, async () => {
      board.show({ text: withMark(EMPTY, cell, "X"), tags: { [cell]: "sending" } });
      await client.start({ type: "create", bot: preferences().bot }).finally(() => board.show({ text: EMPTY }));
      goToRoom(client, cell);
    }),
  );
  onClick({
    friend: () => start(options()),
    bot: () => start({ ...options(), bot: preferences().bot }),
    quick: () => start({ type: "quick_match" }),
  });
  onSubmit("by-code", () => client.find(field("code").value).then(() => goToRoom(client)));

  const list = byId("public-rooms");
  /** @param {State[] | null} rooms Null if the server has not said. */
  function showRooms(rooms) {
    fillList(list, (rooms ?? []).map(publicRow));
    setLine("no-rooms", rooms ? !rooms.length && "None just now." : "They cannot be listed just now.");
    if (rooms) withdrawComplaint("unavailable");
  }
  showOutages(client, () => client.isConnected || showRooms(null));
  keepFresh(async () => {
    const reply = await client.query({ type: "list_rooms" }, () => list.isConnected).catch(() => null);
    if (list.isConnected) showRooms(reply?.rooms ?? null);
    return list.isConnected;
  });
}
