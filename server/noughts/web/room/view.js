// Draws a room. It changes what is on the page in place, and decides nothing.

import { bestSketch, listLabels } from "../coach/labels.js";
import { OTHER } from "../net/marks.js";
import { turnedAway } from "../net/socket.js";
import { preferences } from "../saved/preferences.js";
import { withMark } from "../ui/cells.js";
import { byId, dialog, field, part, setLine, setText, setWords } from "../ui/dom.js";
import { pathOf } from "../ui/lists.js";
import { here } from "../ui/site.js";
import * as words from "../ui/words.js";
import { showInvitation } from "./invitation.js";

/** @import { RoomClient } from "../net/room-client.js" */

const LOW_TIME_MS = 10_000;

/** @param {Mark | null} me @returns {[HTMLElement, Mark][]} */
const rows = (me) => [
  [byId("player-near"), me ?? "X"],
  [byId("player-far"), OTHER[me ?? "X"]],
];

/** @param {State} state @param {Player | null} player @param {boolean} isMe */
function presence(state, player, isMe) {
  if (!player || player.bot) return "";
  if (isMe) return "you";
  // After a tournament's second game, everyone goes back to the standings.
  if (state.match && state.result && !state.match.next_game_at) return "";
  return player.left ? "left" : player.online ? "online" : "offline";
}

/** Until the room's first move, a seat can be given up at no cost. @param {State} state */
const isUntouched = (state) => state.game === 1 && !state.result && state.moves.length === state.given;

/**
 * Which parts of the page apply just now.
 * @param {State} state
 * @param {Mark | null} me
 * @param {boolean} ended
 * @param {boolean} reviewing
 */
function visibleParts(state, me, ended, reviewing) {
  const [waiting, playing, finished] = ["waiting", "playing", "finished"].map(
    (status) => Boolean(me) && state.status === status,
  );
  const opponent = me && state.players[OTHER[me]];
  const offerer = state.draw_offer ?? state.rematch_offer;
  const toAnswer = me !== null && offerer === OTHER[me];
  // A tournament decides the names, the games and when the room is left, and keeps the reviews for afterwards.
  const free = !state.match;
  return {
    "join-form": !me && !ended && state.status === "waiting",
    invite: waiting && !state.quick,
    scan: waiting && !state.quick,
    "other-seat": waiting && !state.quick,
    "add-easy": waiting,
    "add-perfect": waiting,
    accept: toAnswer,
    decline: toAnswer,
    draw: playing && !toAnswer,
    resign: playing,
    hints: free && playing && Boolean(opponent?.bot),
    rematch: free && finished && !offerer && !opponent?.left,
    "open-review": (free || here()[0] === "r") && Boolean(state.result) && !ended && !reviewing,
    review: reviewing,
    rename: free && Boolean(me),
    leave: free && (waiting || (finished && !toAnswer) || (playing && isUntouched(state) && !opponent?.bot)),
    "new-game": ended || (free && finished && Boolean(opponent?.left)),
    record: (free || here()[0] === "r") && (Boolean(state.result) || state.game > 1),
    "to-cup": !free && here()[0] === "r",
  };
}

/** @param {RoomClient} client */
function outage({ isConnected, isHealthy, isRefused, ended, known }) {
  if (ended) return null;
  if (isRefused) return turnedAway().message;
  if (!isConnected)
    return `Connection lost. Reconnecting…${known.mark && known.state?.turn && known.state.clock ? " Your clock may be running." : ""}`;
  return !isHealthy && "The server cannot save just now. The game waits, and the time is not charged.";
}

/** @param {State} state @param {Mark | null} me @param {boolean} isLive */
function drawPlayers(state, me, isLive) {
  for (const [row, mark] of rows(me)) {
    const player = state.players[mark];
    row.dataset.mark = mark;
    row.classList.toggle("on-turn", state.turn === mark);
    setText(part(row, "mark"), mark);
    setText(part(row, "name"), player?.name ?? "Empty");
    setLine(`${row.id}-badge`, words.badgeOf(player));
    setText(part(row, "presence"), isLive ? presence(state, player, mark === me) : "");
  }
  const { shown, draws } = words.score(
    state,
    rows(me).map(([, mark]) => mark),
  );
  setText(byId("score"), shown);
  setText(byId("draws"), draws);
}

/**
 * `state` is the one to show, `sending` is a move that the server has not yet confirmed, and `review` is the heading of one on show.
 * @param {RoomClient} client @param {import("../ui/board.js").Board} board
 * @param {{state: State | null, analysis: AnalysisFrame | null, sending: string | null, review: string | null}} view
 */
export function drawRoom(client, board, { state, analysis, sending, review }) {
  const [{ ended }, me, layout] = [client, client.known.mark, part(document.body, "layout")];
  setLine("offline", outage(client));
  if (!state) {
    setText(byId("status"), ended ?? "Connecting…");
    byId("new-game").hidden = !ended;
    return;
  }
  const myTurn = Boolean(me) && state.turn === me;
  const status = ended ?? words.status(state, me);
  document.title = `${myTurn ? "● " : ""}${status} · noughts`;
  layout.dataset.phase = review ? "review" : state.result ? words.outcome(state.result, me) : state.status;
  setText(byId("status"), review ?? status);
  const role = !me && !ended && state.status !== "waiting" && "You are watching";
  const audience = state.spectators > 0 && state.status !== "waiting" && `${state.spectators} watching`;
  const start = state.given > 0 && "From a position";
  setText(
    byId("facts"),
    [
      state.match ? `Round ${state.match.round}, game ${state.game} of 2` : `Room ${state.room}`,
      words.timeControl(state),
      start,
      role,
      audience,
    ]
      .filter(Boolean)
      .join(" · "),
  );
  setLine("offer", words.offer(state, me));

  const parts = visibleParts(state, me, Boolean(ended), Boolean(review));
  for (const [id, visible] of Object.entries(parts)) byId(id).hidden = !visible;
  if (parts.invite) showInvitation(state.room, 1 - (client.known.ticket?.seat ?? 0));
  if (parts["to-cup"]) byId("to-cup").setAttribute("href", pathOf(state));
  setWords(byId("leave"), client.known.seek ? "Stop looking" : "Leave room");
  if (!parts.resign) dialog("confirm-resign").close();
  if (!parts.leave) dialog("confirm-leave").close();
  if (!parts.rename) dialog("renaming").close();
  setWords(byId("accept"), `Accept ${state.draw_offer ? "draw" : "rematch"}`);
  byId("hints").setAttribute("aria-pressed", String(preferences().hints));
  byId("hint-card").hidden = !analysis;
  listLabels(byId("hint-list"), board, analysis);
  drawPlayers(state, me, !ended && client.isConnected);
  if (!review) {
    const tags = Object.fromEntries(
      state.moves
        .slice(state.given)
        .slice(-1)
        .map((cell) => [cell, "last"]),
    );
    const pending = me && myTurn && sending;
    if (pending) tags[pending] = "sending";
    const text = pending ? withMark(state.board, pending, me) : state.board;
    board.show({
      text,
      tags,
      result: state.result,
      labels: analysis?.cells,
      sketch: analysis ? bestSketch(analysis) : undefined,
      inert: !myTurn,
    });
  }
  drawTime(client, state);
}

/**
 * The parts that change between states. They count on while the server cannot be reached, as its own clocks do.
 * @param {RoomClient} client
 * @param {State | null} state
 */
export function drawTime({ known, ended, isHealthy }, state) {
  const { mark: me, serviceTime } = known;
  if (!state || !isHealthy) return;
  setLine("countdown", !ended && words.countdowns(state, me, serviceTime));
  const whyNoOffer = words.whyNoOffer(state, me, serviceTime);
  setLine("why-no-offer", whyNoOffer);
  field("draw").disabled = field("rematch").disabled = Boolean(whyNoOffer || state.draw_offer);
  for (const [row, mark] of rows(me)) {
    const [face, left] = [part(row, "clock"), known.timeLeft(mark)];
    face.hidden = !state.clock;
    setText(face, state.clock ? words.clock(left) : "");
    face.classList.toggle("running", state.clock?.running === mark);
    face.classList.toggle("low", left < LOW_TIME_MS);
  }
}
