// The front page: a board to play on at once, other ways to start a game, and rooms to go to.

import { codeOf } from "../net/socket.js";
import { goToRoom } from "../room/page.js";
import { prefer, preferences } from "../saved/preferences.js";
import { Board } from "../ui/board.js";
import { EMPTY, withMark } from "../ui/cells.js";
import { attempt, keepFresh, onClick, onSubmit, showOutages, withdrawComplaint } from "../ui/controls.js";
import { byId, element, field, setLine, showPage } from "../ui/dom.js";
import { fillList, linkRow, roomRow } from "../ui/lists.js";
import { at, HAS_STRANGERS } from "../ui/site.js";
import { timeControl } from "../ui/words.js";

/** @import { RoomClient } from "../net/room-client.js" */
/** @import { TournamentClient } from "../net/tournament-client.js" */

/** @param {State} state */
function publicRow(state) {
  if (state.result) return roomRow(state, "Finished", "See");
  return roomRow(state, timeControl(state), state.status === "waiting" ? "Play" : "Watch");
}

/** @param {string} id */
function clockIn(id) {
  const [initial, increment] = field(id).value.split("+").map(Number);
  return initial ? { initial, increment } : null;
}

/** @returns {Ask<"create">} */
const options = () => ({
  type: "create",
  mark: field("mark").value,
  clock: clockIn("clock"),
  public: field("public").checked,
});

/**
 * Opens whatever the text names: a room, a tournament or a finished game.
 * @param {RoomClient} client
 * @param {TournamentClient} cup
 * @param {string} text
 */
async function openNamed(client, cup, text) {
  if (text.includes("/review?"))
    return location.assign(at((await client.query({ type: "review", moves: text })).link ?? ""));
  try {
    await client.find(text);
    goToRoom(client);
  } catch (error) {
    if (codeOf(error) !== "unknown_room") throw error;
    location.assign(`t/${await cup.find(text).catch(() => Promise.reject(error))}`);
  }
}

/** @param {import("../saved/tournaments.js").SavedTournament} saved */
const cupRow = ({ code, title, host }) =>
  linkRow(
    `t/${code}`,
    [element("bdi", "", title || "Tournament")],
    `${host ? "You are the host" : "You have a place"} · ${code}`,
    "Return",
  );

/** @param {RoomClient} client @param {TournamentClient} cup */
export function homePage(client, cup) {
  showPage("home", "noughts");
  for (const each of document.querySelectorAll(".strangers")) each.toggleAttribute("hidden", !HAS_STRANGERS);
  byId("cups").append(...cup.saved.all().map(cupRow));
  byId("your-cups").hidden = !byId("cups").children.length;
  field("name").value = client.seats.name;
  byId("name").addEventListener("input", () => {
    client.seats.name = field("name").value;
    withdrawComplaint();
  });
  let isLeaving = false;
  /**
   * On a slow link, a tap on a second way out of this page must not undo the first.
   * @param {() => Promise<unknown>} action
   */
  async function alone(action) {
    if (isLeaving) return;
    isLeaving = true;
    await action().finally(() => {
      isLeaving = false;
    });
  }
  /** @param {Ask<"create" | "quick_match">} request */
  const start = (request) => alone(() => client.start(request).then(() => goToRoom(client)));
  for (const level of ["easy", "perfect"]) {
    field(level).checked = preferences().bot === level;
    byId(level).addEventListener("change", () => prefer({ bot: level }));
  }
  /** @param {string} cell */
  async function openWith(cell) {
    if (field("mark").value === "O") throw new Error("X moves first. To be O, press Play the bot.");
    board.show({ text: withMark(EMPTY, cell, "X"), tags: { [cell]: "sending" } });
    await client.start({ ...options(), mark: "X", bot: preferences().bot }).finally(() => board.show({ text: EMPTY }));
    goToRoom(client, cell);
  }
  const board = new Board(byId("board"), (cell, button) => attempt(button, () => alone(() => openWith(cell))));
  onClick({
    friend: () => start(options()),
    bot: () => start({ ...options(), bot: preferences().bot }),
    quick: () => start({ type: "quick_match" }),
  });
  onSubmit("by-code", () => alone(() => openNamed(client, cup, field("code").value)));
  onSubmit("hosting", () =>
    alone(async () => location.assign(`t/${await cup.create(field("title").value, clockIn("cup-clock"))}`)),
  );

  const list = byId("public-rooms");
  /** @param {State[] | null} rooms Null if the server has not said. */
  function showRooms(rooms) {
    fillList(list, (rooms ?? []).map(publicRow));
    setLine("no-rooms", rooms ? !rooms.length && "None just now." : "They cannot be listed just now.");
    if (rooms) withdrawComplaint("unavailable");
  }
  showOutages(client, () => client.isConnected || showRooms(null));
  keepFresh(async () => {
    if (!HAS_STRANGERS) return false;
    const reply = await client.query({ type: "list_rooms" }, () => list.isConnected).catch(() => null);
    if (list.isConnected) showRooms(reply?.rooms ?? null);
    return list.isConnected;
  });
}
