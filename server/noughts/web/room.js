// The room page: turns what the person does into requests, and each new state into a redraw.
import { attempt, complain, onClick, onSubmit, withdrawComplaint } from "./actions.js";
import { Board, heldAt } from "./board.js";
import { announce, byId, dialog, field, keepingFocus, reveal, setLine, showPage } from "./dom.js";
import { copyWith, prepareInvitation } from "./invite.js";
import { OTHER } from "./place.js";
import { showReview } from "./review.js";
import { drawRoom, drawTime } from "./room-view.js";
import { Refused } from "./socket.js";
import * as words from "./words.js";

/** @import { Client } from "./client.js" */

/** Turns this page into the room that the client has just entered, with no new connection. @param {Client} client */
export function goToRoom(client) {
  history.pushState(null, "", `/r/${client.place.state?.room}`);
  roomPage(client);
  byId("status").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {Client} client */
export function roomPage(client) {
  showPage("room", "noughts");
  const { place } = client;
  const board = new Board(byId("board"), (cell, button) => attempt(button, () => play(cell)));
  /** @type {{state: State | null, isConnected: boolean, ended: string | null, seatNews: string | null}} */
  let shown = { state: null, isConnected: true, ended: null, seatNews: null };
  /** The move that is on its way, and the number of moves before it. @type {{cell: string, ply: number} | null} */
  let sending = null;
  /** The position that hints were last asked for, and the answer once it has come. @type {{board: string, cells?: Record<string, Label>} | null} */
  let hints = null;
  let [hinting, reviewedGame] = [false, 0];

  /** @param {string} cell */
  async function play(cell) {
    const { state, mark } = place;
    if (!state || (state.turn !== mark && state.moves.at(-1) === cell)) return;
    const whyNot = words.whyNoMove(state, mark, heldAt(state.board, cell) !== ".");
    if (whyNot) throw new Error(whyNot);
    sending = { cell, ply: state.moves.length };
    redraw();
    try {
      await client.move(cell);
    } catch (error) {
      throw error instanceof Refused ? new Refused(error.code, `Your move ${cell} was not played. ${error.message}`) : error;
    } finally {
      sending = null;
      redraw();
    }
  }

  function redraw() {
    const { state, mark } = place;
    const wantsHints = hinting && mark && state?.turn && state.players[OTHER[mark]]?.bot;
    if (wantsHints && hints?.board !== state.board) fetchHints(state.board);
    keepingFocus(() =>
      drawRoom(client, board, {
        labels: (wantsHints && hints?.cells) || null,
        sending: sending && sending.ply === state?.moves.length ? sending.cell : null,
        reviewing: Boolean(state?.result) && reviewedGame === state?.game,
      }),
    );
  }

  /** @param {string} position */
  async function fetchHints(position) {
    /** @type {typeof hints} */
    const asked = { board: position };
    hints = asked;
    try {
      asked.cells = (await client.query({ type: "analyze", board: position }, () => hints === asked)).cells;
      redraw();
    } catch (error) {
      if (hints === asked) complain(error, byId("hints"));
    }
  }

  /** @param {State | null} before @param {State} state */
  function tellOf(before, state) {
    if (before?.room !== state.room) {
      history.replaceState(null, "", `/r/${state.room}`);
      announce(`${words.status(state, place.mark)}.${place.mark ? ` You are ${place.mark}.` : ""}`);
      setLine("note", null);
    } else if (before.version !== state.version) {
      announce(words.spoken(before, state, place.mark, place.serviceTime));
      setLine("note", words.notes(before, state, place.mark).join(" "));
    }
    // Even a state that brings nothing new shows that the server can save again.
    if (before?.version === state.version) withdrawComplaint("unavailable");
    else withdrawComplaint();
  }

  client.onChange = () => {
    const [{ state }, { isConnected, ended, seatNews }] = [place, client];
    if (ended && ended !== shown.ended) announce(`${ended}.`);
    else if (isConnected !== shown.isConnected) announce(isConnected ? "Reconnected." : "Connection lost. Reconnecting…");
    if (state && state !== shown.state) tellOf(shown.state, state);
    if (seatNews !== shown.seatNews) announce(seatNews);
    setLine("seat-news", !ended && seatNews);
    const answerable = !byId("accept").hidden;
    shown = { state, isConnected, ended, seatNews };
    redraw();
    if (!answerable && !byId("accept").hidden) reveal("accept");
  };

  /** @param {string} draw @param {string} rematch */
  const answering = (draw, rematch) => () => client.act(place.state?.draw_offer ? draw : rematch);
  /** The question closes at once, and its answer shows as the work of the control that asked it. @param {string} id @param {() => unknown} action */
  const confirming = (id, action) => () => {
    dialog(`confirm-${id}`).close();
    attempt(byId(id), action);
  };
  onClick({
    accept: answering("accept_draw", "rematch"),
    decline: answering("decline_draw", "decline_rematch"),
    "add-easy": () => client.act("add_bot", { level: "easy" }),
    "add-perfect": () => client.act("add_bot", { level: "perfect" }),
    draw: () => client.act("offer_draw"),
    rematch: () => client.act("rematch"),
    resign: () => dialog("confirm-resign").showModal(),
    "really-resign": confirming("resign", () => client.act("resign")),
    leave: () => dialog("confirm-leave").showModal(),
    "really-leave": confirming("leave", () => client.leave().then(() => location.assign("/"))),
    hints() {
      hinting = !hinting;
      byId("hints").setAttribute("aria-pressed", String(hinting));
      redraw();
    },
    async "open-review"() {
      const { game = 0, moves } = place.state ?? {};
      const review = await client.query({ type: "review", moves });
      if (game !== place.state?.game) return;
      showReview(byId("review"), board, review);
      reviewedGame = game;
      redraw();
      scrollTo(0, 0);
    },
    "copy-moves": () => copyWith("copy-moves", "moves"),
    rename() {
      field("new-name").value = client.seats.name;
      dialog("renaming").showModal();
    },
  });
  for (const button of document.querySelectorAll(".dismiss")) button.addEventListener("click", () => button.closest("dialog")?.close());
  dialog("renaming").addEventListener("close", () => dialog("renaming").contains(byId("problem")) && withdrawComplaint());
  onSubmit("rename-form", async () => {
    await client.act("rename", { name: field("new-name").value });
    client.seats.name = field("new-name").value;
    dialog("renaming").close();
  });
  field("name").value = client.seats.name;
  onSubmit("join-form", async () => {
    await client.join(field("name").value);
    client.seats.name = field("name").value;
  });
  prepareInvitation();
  setInterval(() => drawTime(client), 100);
  client.onChange();
}
