// Draws a room. It changes what is on the page in place, and decides nothing.
import { OTHER } from "../net/marks.js";
import { turnedAway } from "../net/socket.js";
import { preferences } from "../saved/preferences.js";
import { withMark } from "../ui/cells.js";
import { byId, dialog, field, part, setLine, setText, setTitle, setVisible, setWords, verbatim } from "../ui/dom.js";
import { here, pathOf } from "../ui/site.js";
import { facts, outcome, timeControl } from "../ui/words.js";
import { allowed } from "./choices.js";
import { showInvitation } from "./invitation.js";
import { drawClocks, drawPlayers } from "./players.js";
import * as words from "./words.js";

/** @import { RoomClient } from "../net/room-client.js" */

/**
 * Which parts of the page apply just now.
 * @param {RoomClient} client @param {State} state @param {boolean} reviewing
 */
function visibleParts({ known, ended, seats }, state, reviewing) {
  const me = known.mark;
  const may = new Set(allowed(state, me, known.serviceTime));
  const opponent = me && state.players[OTHER[me]];
  const [waiting, toAnswer] = [state.status === "waiting", may.has("decline_draw") || may.has("decline_rematch")];
  const inviting = waiting && Boolean(me) && !state.quick;
  const isOver = Boolean(me && state.result && !state.match);
  // A tournament's own page keeps the reviews for afterwards.
  const hasReviews = !state.match || here()[0] === "r";
  return {
    players: !waiting,
    stage: !waiting,
    emblem: waiting && !inviting,
    "join-form": waiting && !me && !ended,
    invite: inviting,
    "is-public": waiting && state.public && !ended,
    "other-seat": inviting,
    bots: may.has("add_bot"),
    accept: toAnswer,
    decline: toAnswer,
    // An offer that cannot be made yet is disabled, with the reason.
    draw: may.has("resign") && !toAnswer,
    rematch: isOver && !state.rematch_offer && !opponent?.left,
    resign: may.has("resign"),
    hints: may.has("resign") && !state.match && opponent?.bot,
    "new-game": ended || (isOver && opponent?.left),
    "open-review": hasReviews && state.result && !ended && !reviewing,
    review: reviewing,
    record: hasReviews && state.game > 1,
    rename: may.has("rename"),
    leave: may.has("leave"),
    "to-tournament": state.match && here()[0] === "r",
    unstored: known.ticket && !seats.isStored(known.ticket),
  };
}

/** @param {RoomClient} client */
function outage({ isConnected, isHealthy, isRefused, ended, known }) {
  if (ended) return null;
  if (isRefused) return turnedAway().message;
  if (isConnected) return !isHealthy && "The server cannot save just now. The game waits, and the time is not charged.";
  const isTimed = known.mark && known.state?.turn && known.state.clock;
  return isTimed ? "Connection lost. Reconnecting… Your clock may be running." : "Connection lost. Reconnecting…";
}

/** @param {State} state @param {boolean} isWatching */
function aboutRoom(state, isWatching) {
  const hasStarted = state.status !== "waiting";
  return facts(
    state.match ? `Round ${state.match.round}, game ${state.game} of 2` : `Room ${verbatim(state.room)}`,
    state.time_control && timeControl(state),
    state.given > 0 && "From a position",
    hasStarted && state.public && "Public",
    hasStarted && isWatching && "You are watching",
    hasStarted && state.spectators > 0 && `${state.spectators} watching`,
  );
}

/** @param {RoomClient} client @param {State} state @param {boolean} reviewing */
function drawControls(client, state, reviewing) {
  const parts = visibleParts(client, state, reviewing);
  setVisible(parts);
  if (parts.invite) showInvitation(state.room, 1 - (client.known.ticket?.seat ?? 0));
  if (parts["to-tournament"]) byId("to-tournament").setAttribute("href", pathOf(state));
  setWords(byId("leave"), client.known.seek ? "Stop looking" : "Leave room");
  setWords(byId("accept"), state.draw_offer ? "Accept draw" : "Accept rematch");
  byId("rematch").classList.toggle("primary", !reviewing);
  byId("actions").classList.toggle("with-offer", parts.accept);
  byId("hints").setAttribute("aria-pressed", String(preferences().hints));
  if (!parts.resign) dialog("confirm-resign").close();
  if (!parts.leave) dialog("confirm-leave").close();
  if (!parts.rename) dialog("renaming").close();
}

/**
 * Only hints speak of cells by name, so only they need coordinates.
 * @param {State} state @param {Mark | null} me @param {string | null} sending @param {boolean} hasHints
 * @returns {import("../ui/board.js").Picture}
 */
function picture(state, me, sending, hasHints) {
  const [last, myTurn] = [state.moves.slice(state.given).at(-1), me !== null && state.turn === me];
  const pending = myTurn ? sending : null;
  return {
    text: pending && me ? withMark(state.board, pending, me) : state.board,
    tags: { ...(last && { [last]: "last" }), ...(pending && { [pending]: "sending" }) },
    result: state.result,
    inert: !myTurn,
    coordinates: hasHints,
  };
}

/**
 * `state` is the one to show, `sending` is a move that the server has not yet confirmed, and `review` is the heading
 * of one on show.
 * @param {RoomClient} client @param {import("../coach/hints.js").Hints} hintCard It draws the board.
 * @param {{state: State | null, analysis: AnalysisFrame | null, sending: string | null, review: string | null}} view
 */
export function drawRoom(client, hintCard, { state, analysis, sending, review }) {
  const [{ ended }, me, layout] = [client, client.known.mark, part(document.body, "layout")];
  setLine("offline", outage(client));
  if (!state) {
    setText(byId("status"), ended ?? "Connecting…");
    byId("new-game").hidden = !ended;
    return;
  }
  const myTurn = Boolean(me) && state.turn === me;
  const status = ended ?? words.status(state, me);
  setTitle(facts(myTurn ? `● ${status}` : status, "noughts"));
  layout.dataset.phase = review ? "review" : state.result ? outcome(state.result, me) : state.status;
  setText(byId("status"), review ?? status);
  setLine("cause", !review && !ended && words.cause(state, me));
  setLine("offer", words.offer(state, me));
  setText(byId("facts"), aboutRoom(state, !me && !ended));
  drawControls(client, state, Boolean(review));
  drawPlayers(state, me, !ended && client.isConnected);
  if (review) byId("hint-card").hidden = true;
  else hintCard.show(picture(state, me, sending, preferences().hints && !byId("hints").hidden), analysis);
  drawTime(client, state);
}

/**
 * The parts that change between states. They count on while the server cannot be reached, as its own clocks do.
 * @param {RoomClient} client @param {State | null} state
 */
export function drawTime({ known, ended, isHealthy }, state) {
  const { mark: me, serviceTime } = known;
  if (!state || !isHealthy) return;
  const may = allowed(state, me, serviceTime);
  field("draw").disabled = !may.includes("offer_draw");
  field("rematch").disabled = !may.includes("rematch");
  setLine("why-no-offer", words.whyNoOffer(state, me, serviceTime));
  setLine("countdown", !ended && words.countdowns(state, me, serviceTime));
  drawClocks(known, state);
}
