// The front page: a board to play on at once, other ways to start a game, the box for a code, and the public rooms.

import { t, tc } from "../language.js";
import { EMPTY, withMark } from "../net/notation.js";
import { codeOf } from "../net/socket.js";
import { clockIn } from "../room/controls.js";
import { FIRST_NAME } from "../room/one-device.js";
import { goToRoom } from "../room/page.js";
import { prefer, preferences } from "../saved/preferences.js";
import { progress } from "../saved/progress.js";
import { confirmName } from "../ui/ask.js";
import { Board } from "../ui/board.js";
import { client, tournament } from "../ui/clients.js";
import {
  attempt,
  complain,
  keepFresh,
  leaveBy,
  onClick,
  onSubmit,
  showOutages,
  withdrawComplaint,
} from "../ui/controls.js";
import { byId, field, setText, showPage, showText, verbatim } from "../ui/dom.js";
import { at, HAS_STRANGERS, pathOf, shared, splitKey } from "../ui/site.js";
import { facts, nameInText, playersOf, timeControl } from "../ui/words.js";
import { wireListing } from "./listing.js";

const LIKE_A_CODE = /\b[a-z\d]{3}\W?[a-z\d]{3}\b/i;
// The host in a link, with or without its scheme, or in a `noughts join` command.
const HOSTS = [/:\/\/([\w.:[\]-]+)/, /([\w-]+[.:][\w.:-]+)(?:\/\S*)?\/[rt]\//, /-server[ =]([\w.:[\]-]+)/];

/**
 * Why the server found nothing in this text, or null. The text is not judged before the server has looked, as this site
 * may have other names than the two that the page knows.
 * @param {string} text
 */
function whyNotFound(text) {
  const host = HOSTS.map((pattern) => pattern.exec(text)?.[1].toLowerCase()).find(Boolean);
  if (host && ![location.host, new URL(shared("/")).host].includes(host)) {
    return t("That link is for another site, {site}. Open it in your browser's address bar.", { site: verbatim(host) });
  }
  const ending = text.replace(/.*\/[rt]\//s, "");
  // The server reads the digits of any script, and full-width letters.
  if (LIKE_A_CODE.test(ending.normalize("NFKC").replace(/\p{Nd}/gu, "0"))) return null;
  const example = verbatim("K7QF2M");
  return t("A code has six letters and digits, like {example}.", { example });
}

/**
 * Opens whatever the code box names: a room, a tournament or a finished game. The server finds the code in the text.
 * @param {string} pasted @param {(key: string | null) => void} goTo
 */
async function openNamed(pasted, goTo) {
  // The link may be another site's, whose key this server must not see.
  const { key, rest: text } = splitKey(pasted);
  if (text.includes("/review?")) return location.assign(at((await client.query({ type: "review", moves: text })).link));
  try {
    await client.find(text);
  } catch (noRoom) {
    if (codeOf(noRoom) !== "unknown_room") throw noRoom;
    await tournament.find(text).catch(() => {
      const why = whyNotFound(text);
      throw why ? new Error(why) : noRoom;
    });
  }
  goTo(key);
}

/** @param {State} state */
function verb({ result, status }) {
  // Translators: a link to a public room whose game is over.
  if (result) return t("See");
  return status === "waiting" ? tc("take the free seat in a room", "Play") : tc("a game in progress", "Watch");
}

/** @param {State} state */
const row = (state) => ({
  href: pathOf(state),
  title: () => playersOf(state),
  detail: state.result ? tc("game", "Finished") : timeControl(state.time_control),
  verb: verb(state),
});

/** Keeps the list of public rooms fresh. With none, it takes no space. */
function listPublicRooms() {
  const section = byId("lobby");
  const showRows = wireListing(section);
  /** @param {State[] | null} rooms Null if the server has not said. */
  function show(rooms) {
    showRows((rooms ?? []).map(row));
    // Translators: under the heading "Public rooms".
    showText("no-rooms", !rooms && t("Couldn't load the list just now."));
    section.hidden = !HAS_STRANGERS || rooms?.length === 0;
    if (rooms) withdrawComplaint("unavailable");
  }
  showOutages(() => client.connection.isConnected || show(null));
  keepFresh(async () => {
    if (!HAS_STRANGERS) return false;
    const reply = await client.query({ type: "list_rooms" }, () => section.isConnected).catch(() => null);
    if (section.isConnected) show(reply?.rooms ?? null);
    return section.isConnected;
  });
}

/** @returns {Ask<"create">} */
const newRoom = (isPublic = field("public").checked) => ({
  type: "create",
  name: field("name").value,
  mark: field("mark").value,
  clock: clockIn("clock"),
  sharp: field("sharp").checked,
  public: isPublic,
  patient: !isPublic,
});

const newTournament = () => ({
  title: field("title").value,
  clock: clockIn("tournament-clock"),
  nicknames: field("nicknames").checked,
});

/**
 * Starts something. If the server will not have the text in this field, it says so there.
 * @param {"name" | "title"} id @param {() => Promise<unknown>} action @param {string} [notDone]
 */
async function leaveWith(id, action, notDone) {
  try {
    await leaveBy(action, notDone);
  } catch (error) {
    if (codeOf(error) !== "name_refused") throw error;
    byId("options").toggleAttribute("open", true);
    field(id).focus();
    field(id).select();
    complain(error, field(id));
  }
}

/** Sums the options up on their closed panel, as the buttons act on them as they stand. */
function summarizeOptions() {
  const [name, mark, clock] = [field("name").value.trim(), field("mark").value, clockIn("clock")];
  const summary = facts(
    (name || HAS_STRANGERS) && nameInText(name || "Anonymous"),
    // Translators: said of a room that anyone may join or watch.
    field("public").checked && t("Public"),
    mark === "random" && t("Any mark"),
    // Translators: short for "you play as O".
    mark === "O" && t("As O"),
    // Translators: games that begin with one or three marks already on the board, where one slip can lose.
    field("sharp").checked && t("Tricky starts"),
    clock && timeControl(clock),
  );
  setText("chosen", summary);
  setText("status", field("sharp").checked ? t("Tap for a tricky start") : t("Tap a square to play"));
}

function prepareOptions() {
  for (const each of document.querySelectorAll(".strangers")) each.toggleAttribute("hidden", !HAS_STRANGERS);
  for (const level of ["easy", "perfect"]) {
    field(level).checked = preferences().bot === level;
    byId(level).addEventListener("change", () => prefer({ bot: level }));
  }
  const { ownName } = client.seats;
  const box = field("name");
  box.value = ownName.text;
  box.addEventListener("input", () => ownName.note(box.value, "friends"));
  // If the game then does not start, the options show the name that was chosen.
  ownName.confirm = async (name) => {
    const chosen = await confirmName(name);
    box.value = chosen ?? name;
    if (box.isConnected) summarizeOptions();
    return chosen;
  };
  byId("options").addEventListener("input", () => {
    summarizeOptions();
    withdrawComplaint();
  });
  summarizeOptions();
}

/** @param {(key?: string | null) => void} goTo Turns the page into the room or the tournament that it has entered. */
export function homePage(goTo) {
  showPage("home");
  prepareOptions();
  const { task, mistakes } = progress();
  const keys = [client.seats, tournament.saved].flatMap((saved) => [...saved.all(), ...saved.hidden()]);
  const traces = [client.seats.ownName.text, task, ...mistakes, ...keys, ...client.seats.links()];
  byId("not-you").hidden = !traces.some(Boolean);
  const board = new Board((cell, button) => attempt(button, () => leaveWith("name", () => openWith(cell))));
  const clear = () => board.show({ text: EMPTY, coordinates: false });
  clear();

  /** @param {string} cell */
  async function openWith(cell) {
    // A sharp start sets the board up, so the tap is no move.
    if (field("sharp").checked) return client.start({ ...newRoom(), bot: preferences().bot }).then(() => goToRoom());
    // Translators: "Play the bot" is a button's label.
    if (field("mark").value === "O") throw new Error(t("X moves first. To be O, press Play the bot."));
    board.show({ text: withMark(EMPTY, cell, "X"), tags: { [cell]: "sending" }, coordinates: false });
    await client.start({ ...newRoom(), mark: "X", bot: preferences().bot }).finally(clear);
    goToRoom(cell);
  }

  /** @param {Ask<"create" | "quick_match">} request */
  const start = (request, isForBothSeats = false) =>
    leaveWith("name", () => client.start(request, isForBothSeats).then(() => goToRoom()));
  const host = () => tournament.create(newTournament()).then(() => goTo());
  onClick({
    friend: () => start(newRoom()),
    "one-device": () => start({ ...newRoom(false), name: field("name").value.trim() || FIRST_NAME }, true),
    bot: () => start({ ...newRoom(), bot: preferences().bot }),
    quick: () => start({ type: "quick_match", name: field("name").value }),
    host: () => leaveWith("title", host, t("Couldn't make your tournament.")),
  });
  onSubmit("by-code", () => leaveBy(() => openNamed(field("code").value, goTo), t("Couldn't open the room.")));
  listPublicRooms();
}
