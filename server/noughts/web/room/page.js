// The room page: turns what the person does into requests, and each new state into a redraw.

import { wireHints } from "../coach/hints.js";
import { showReview } from "../coach/review.js";
import { t } from "../language.js";
import { heldAt, OTHER } from "../net/notation.js";
import { codeOf, Refused } from "../net/socket.js";
import { prefer, preferences } from "../saved/preferences.js";
import { Board } from "../ui/board.js";
import { client } from "../ui/clients.js";
import { attempt, complain, leaveBy, onClick } from "../ui/controls.js";
import { announce, byId, every, keepingFocus, listen, reveal, showPage, showText } from "../ui/dom.js";
import { wirePersonalLink } from "../ui/personal-link.js";
import { closable, moveTo } from "../ui/site.js";
import { ending, facts } from "../ui/words.js";
import { botPause } from "./bot-pause.js";
import { wireRequests } from "./controls.js";
import { wireInvitation } from "./invitation.js";
import { OneDevice } from "./one-device.js";
import { wirePastGames } from "./past-games.js";
import { wireReactions } from "./reactions.js";
import { roomUpdates } from "./updates.js";
import { drawRoom, drawTime } from "./view.js";
import { endsTheGame, whyNoMove } from "./words.js";

const EXCHANGED = t("X always goes first in a room, so the X and O marks have been swapped.");
const NAME_FORGOTTEN = t("Your saved name is not allowed on this site. Try again to play without it.");

/** Turns this page into the room that the client has just entered, on the same connection. @param {string} [firstMove] */
export function goToRoom(firstMove) {
  moveTo(`/r/${client.known.state?.room}`);
  roomPage(firstMove);
  byId("status").focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Whether the client is entering another room than that of the page on show. */
let isMovingOn = false;

/** Starts another game, and turns the page into its room. @param {Ask<"create" | "quick_match">} request */
const startGame = (request) =>
  leaveBy(async () => {
    const room = client.known.state?.room;
    isMovingOn = true;
    try {
      await client.start(request);
    } catch (error) {
      if (room) client.open(room);
      throw codeOf(error) === "name_refused" ? new Refused("name_refused", NAME_FORGOTTEN) : error;
    } finally {
      isMovingOn = false;
    }
    goToRoom();
  });

/** @type {PlayFrom} */
export async function playFrom(start, bot) {
  await startGame({ type: "create", start, bot, patient: true });
  if (start.first === "O") {
    showText("note", EXCHANGED);
    announce(EXCHANGED);
  }
}

/** @param {string} [firstMove] */
export function roomPage(firstMove) {
  showPage("room");
  const [{ known }, page] = [client, byId("board")];
  const board = new Board((cell, button) => attempt(button, () => play(cell)));
  const [device, drawBoard] = [new OneDevice(), wireHints(byId("hint-card"), board)];
  const [showUpdate, showReaction, personal] = [roomUpdates(), wireReactions(), wirePersonalLink()];
  const afterPause = botPause(() => client.publish());
  const shown = () => afterPause(device.shown(known.state));
  /** The number of the last game that was the second of two draws running. */
  let secondDraw = 0;
  const updatePastGames = wirePastGames(openReview, (game) => {
    secondDraw = game;
    redraw();
  });
  /** The move that is on its way, and the number of moves before it. @type {{cell: string, ply: number} | null} */
  let sending = null;
  /**
   * The position that hints were last asked for, and the answer once it has come.
   * @type {{board: string, analysis?: AnalysisFrame} | null}
   */
  let hints = null;
  /**
   * The heading of the review on show, and the room's game when it was opened.
   * @type {{heading: string, during?: number} | null}
   */
  let reviewing = null;

  /** @param {string} cell */
  async function play(cell) {
    const state = shown();
    const mark = (device.isOn && state?.turn) || known.mark;
    if (!state || reviewing || (mark && state.turn === OTHER[mark] && state.moves.at(-1) === cell)) return;
    if (sending?.ply === state.moves.length)
      throw new Error(t("Your move {cell} is still on its way.", { cell: sending.cell }));
    const whyNot = whyNoMove(state, mark, heldAt(state.board, cell) !== ".") ?? endsTheGame(device.waiting, cell);
    if (whyNot) throw new Error(whyNot);
    sending = { cell, ply: state.moves.length };
    redraw();
    try {
      await device.act("move", { cell });
    } finally {
      sending = null;
      redraw();
    }
  }

  function redraw() {
    if (!page.isConnected) return;
    const [state, { mark }] = [shown(), known];
    const wantsHints =
      preferences().hints && mark && state?.turn === mark && !state.match && state.players[OTHER[mark]]?.bot;
    if (wantsHints && hints?.board !== state.board) fetchHints(state.board);
    if (reviewing?.during !== state?.game) reviewing = null;
    const pending = sending && sending.ply === state?.moves.length ? sending.cell : null;
    const analysis = (wantsHints && !pending && hints?.analysis) || null;
    const [review, isSecondDraw] = [reviewing?.heading ?? null, secondDraw === state?.game];
    // A tournament's token is a place there, and a seek may yet move to another room.
    const ticket = state && !state.match && !known.seek ? known.ticket : null;
    keepingFocus(() => {
      drawRoom({ state, device, analysis, sending: pending, review, isSecondDraw }, drawBoard);
      personal.offer(`/r/${ticket?.room}`, ticket?.token);
    });
  }

  /** @param {string} position */
  async function fetchHints(position) {
    /** @type {typeof hints} */
    const asked = { board: position };
    hints = asked;
    try {
      asked.analysis = await client.query({ type: "analyze", board: position }, () => hints === asked);
      redraw();
    } catch (error) {
      if (hints === asked && page.isConnected) complain(error, byId("hints"));
    }
  }

  /** @param {Review} review @param {Me} mine */
  function openReview(review, mine) {
    const [me, during] = [device.isOn ? null : mine, known.state?.game];
    const result = facts(ending(review, me), me && t("You were {mark}", { mark: me }));
    /** @param {string | null} instead */
    const onHeading = (instead) => {
      reviewing = { heading: instead ?? result, during };
      redraw();
    };
    onHeading(null);
    const close = closable(() => {
      reviewing = null;
      redraw();
      scrollTo(0, 0);
    });
    showReview(board, review, { playFrom, close, onHeading });
  }

  listen(client, "change", () => {
    if (isMovingOn) return;
    device.follow();
    const [state, answerable] = [shown(), !byId("accept").hidden];
    showUpdate(state, device.reader);
    redraw();
    if (state) showReaction(state, device.reader);
    if (state && client.connection.isInside) updatePastGames(state);
    if (!answerable && !reviewing && !byId("accept").hidden) reveal("accept");
  });

  wireRequests(device, playFrom);
  onClick({
    hints() {
      prefer({ hints: !preferences().hints });
      redraw();
    },
    "new-opponent": () => startGame({ type: "quick_match" }),
  });
  wireInvitation();
  every(100, () => drawTime(shown(), device));
  client.publish();
  if (firstMove) attempt(page, () => play(firstMove));
}
