// The room page: turns what the person does into requests, and each new state into a redraw.
import { Board } from "./board.js";
import { announce, attempt, byId, complain, keepingFocus, onClick, reveal, setLine, showPage } from "./dom.js";
import { copyWith, prepareInvitation } from "./invite.js";
import { showReview } from "./review.js";
import { drawRoom, drawTime } from "./room-view.js";
import { savedName, saveName } from "./seats.js";
import { Stay } from "./stay.js";
import * as words from "./words.js";

/** Sends a request that ends in `joined`, and turns this page into that room with no new connection. */
export async function startRoom(link, request) {
  const joined = await link.ask({ ...request, name: savedName() });
  history.pushState(null, "", `/r/${joined.room}`);
  roomPage(link, joined.room).receive(joined);
  byId("status").focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function roomPage(link, code) {
  showPage("room", "noughts");
  const stay = new Stay(link, code);
  const board = new Board(byId("board"), attempt(play));
  let shown = { state: null, connected: true, ended: null };
  let [hinting, analysis, reviewedGame] = [false, null, null];

  // A move that is on its way, which shows while the connection is down.
  let sending = null;

  async function play(cell) {
    if (!stay.state || (stay.state.turn !== stay.mark && stay.state.moves.at(-1) === cell)) return;
    sending = cell;
    redraw();
    try {
      await stay.act("move", { cell });
    } finally {
      sending = null;
      redraw();
    }
  }

  function redraw() {
    const { state } = stay;
    const wantsHints = hinting && state.turn && state.players[words.OTHER[stay.mark]]?.bot;
    const labels = wantsHints && analysis?.board === state.board ? analysis.cells : null;
    keepingFocus(() => drawRoom(stay, board, { labels, sending, reviewing: Boolean(state?.result) && reviewedGame === state.game }));
    if (wantsHints && !labels && stay.connected) fetchHints(state.board).catch(complain);
  }

  async function fetchHints(position) {
    analysis = await link.ask({ type: "analyze", board: position });
    if (position === stay.state.board) redraw();
  }

  function tellOf(before, state) {
    if (before?.room !== state.room) {
      history.replaceState(null, "", `/r/${state.room}`);
      announce(`${words.status(state, stay.mark)}.${stay.mark ? ` You are ${stay.mark}.` : ""}`);
    } else if (before.version !== state.version) {
      announce(words.spoken(before, state, stay.mark, stay.serviceTime));
      setLine("note", words.notes(before, state, stay.mark).join(" "));
      setLine("problem", null);
    }
  }

  let seatNews = null;
  stay.onChange = (news) => {
    const { state, connected, ended } = stay;
    if (ended !== shown.ended) announce(`${ended}.`);
    else if (connected !== shown.connected) announce(connected ? "Reconnected." : "Connection lost. Reconnecting…");
    if (state && state !== shown.state) tellOf(shown.state, state);
    announce(news);
    seatNews = news ?? (stay.ticket ? null : seatNews);
    if (seatNews) setLine("note", seatNews);
    const answerable = !byId("accept").hidden;
    shown = { state, connected, ended };
    redraw();
    if (!answerable && !byId("accept").hidden) reveal("accept");
  };

  const answering = (draw, rematch) => () => stay.act(stay.state.draw_offer ? draw : rematch);
  onClick({
    accept: answering("accept_draw", "rematch"),
    decline: answering("decline_draw", "decline_rematch"),
    "add-easy": () => stay.act("add_bot", { level: "easy" }),
    "add-perfect": () => stay.act("add_bot", { level: "perfect" }),
    draw: () => stay.act("offer_draw"),
    resign: () => byId("confirm").showModal(),
    "play-on": () => byId("confirm").close(),
    "really-resign"() {
      byId("confirm").close();
      return stay.act("resign");
    },
    rematch: () => stay.act("rematch"),
    hints() {
      hinting = !hinting;
      byId("hints").setAttribute("aria-pressed", hinting);
      redraw();
    },
    async "open-review"() {
      const { game, moves } = stay.state;
      showReview(byId("review"), board, await link.query({ type: "review", moves }));
      reviewedGame = game;
      redraw();
      scrollTo(0, 0);
    },
    "copy-moves": () => copyWith("copy-moves", "moves"),
    "other-seat": () => stay.join(savedName()),
    async leave() {
      await stay.leave();
      location.assign("/");
    },
  });
  byId("name").value = savedName();
  byId("join-form").addEventListener("submit", attempt(async () => {
    await stay.join(byId("name").value);
    saveName(byId("name").value);
  }));
  prepareInvitation();
  setInterval(() => drawTime(stay), 100);
  return stay;
}
