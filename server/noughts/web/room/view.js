// Draws a room. It changes what is on the page in place, and decides nothing.

import { sentences, t, tn } from "../language.js";
import { OTHER, withMark } from "../net/notation.js";
import { turnedAway } from "../net/socket.js";
import { preferences } from "../saved/preferences.js";
import { client } from "../ui/clients.js";
import {
  announce,
  byId,
  dialog,
  field,
  part,
  setRows,
  setText,
  setTitle,
  setVisible,
  showText,
  verbatim,
} from "../ui/dom.js";
import { here, pathOf } from "../ui/site.js";
import { badgeOf, clock, facts, named, nameInText, outcome, timeControl } from "../ui/words.js";
import { allowed, anotherTry, awaited, isUntouched } from "./choices.js";
import { couldBeLivelier, reportable } from "./controls.js";
import { showInvitation } from "./invitation.js";
import * as words from "./words.js";

/** @import { OneDevice } from "./one-device.js" */

const LOW_TIME_MS = 10_000;

/** The players' cards. The reader's is on the left, in every language. @param {Me} me @returns {[HTMLElement, Mark][]} */
const sides = (me) => [
  [byId("player-near"), me ?? "X"],
  [byId("player-far"), OTHER[me ?? "X"]],
];

/** @param {State} state @param {Player | null} player */
function presence(state, player) {
  if (!player || player.bot || state.awaited.some((mark) => state.players[mark] === player)) return "";
  // After a tournament's second game, everyone goes back to the standings.
  if (state.match && state.result && !state.match.next_game_at) return "";
  // Translators: under a player's name, as are "online" and "offline". Keep them short.
  return player.left ? t("has left") : player.online ? t("online") : t("offline");
}

/** @param {State} state @param {Me} near @param {Me} me @param {boolean} isLive Whether to say who is online. */
function drawPlayers(state, near, me, isLive) {
  for (const [side, mark] of sides(near)) {
    const player = state.players[mark];
    // Translators: under the reader's own name.
    const word = mark === me ? t("you") : isLive ? presence(state, player) : "";
    side.dataset.mark = mark;
    side.classList.toggle("on-turn", state.turn === mark);
    setText(part(side, "mark"), mark);
    setRows(part(side, "who"), player ? named({ name: player.name }) : []);
    // The badge goes under the name, which needs the card's whole width.
    const badge = player ? badgeOf(player) : "";
    setText(part(side, "badge"), badge);
    part(side, "badge").hidden = !badge;
    setText(part(side, "presence"), word);
    part(side, "presence").classList.toggle("unseen", Boolean(word && mark !== me && player?.online && !player.left));
  }
  const wins = sides(near).map(([, mark]) => state.players[mark]?.score ?? 0);
  setText("score", wins.join("\u2009–\u2009"));
  // Translators: the number of games that were draws, under the score. Keep it very short.
  setText("draws", state.draws ? tn("{count} drawn", "{count} drawn", state.draws) : "");
  byId("series").hidden = state.game === 1 && !state.result;
}

/** @param {State} state @param {boolean} isUnknown */
function drawClocks(state, isUnknown) {
  for (const [side, mark] of sides(client.known.mark)) {
    const [face, left] = [part(side, "clock"), client.known.timeLeft(mark)];
    face.hidden = !state.clock;
    setText(face, state.clock ? clock(isUnknown ? null : left) : "");
    face.classList.toggle("running", state.clock?.running === mark);
    face.classList.toggle("low", !isUnknown && left < LOW_TIME_MS);
  }
}

/**
 * @typedef {object} View
 * @property {State | null} state The state to show.
 * @property {OneDevice} device
 * @property {AnalysisFrame | null} analysis
 * @property {string | null} sending A move that the server has not yet confirmed.
 * @property {string | null} review The heading of a review on show.
 * @property {boolean} isSecondDraw
 */

/** The parts of the page, by id, and whether each applies just now. @param {State} state @param {View} view */
function visibleParts(state, { device, review, isSecondDraw }) {
  const { known, ended, seats } = client;
  const [me, reviewing] = [device.actor, Boolean(review)];
  const may = new Set(allowed(state, me, known.serviceTime));
  const opponent = me && state.players[OTHER[me]];
  const [waiting, toAnswer] = [state.status === "waiting", may.has("decline_draw") || may.has("decline_rematch")];
  const isAlone = awaited(state, me).length > 0;
  const inviting = waiting && Boolean(me) && !state.quick;
  const isOver = Boolean(me && state.result && !state.match);
  const rematch = isOver && !state.rematch_offer && !opponent?.left;
  // Other terms take the place of an offer that stands, whoever made it.
  const mix = isOver && !opponent?.left && !state.quick && !reviewing;
  const isBetweenPeople = !device.isOn && !state.players.X?.bot && !state.players.O?.bot;
  // A tournament's own page keeps the reviews for afterwards.
  const hasReviews = !state.match || here()[0] === "r";
  return {
    players: !waiting,
    stage: !waiting,
    emblem: waiting && !inviting,
    "join-form": waiting && !me && !ended,
    "about-sharp": state.sharp,
    invite: inviting,
    "is-public": waiting && state.public && !ended,
    "other-seat": inviting,
    bots: may.has("add_bot"),
    accept: toAnswer,
    decline: toAnswer,
    // An offer that cannot be made yet is disabled, with the reason.
    draw: may.has("resign") && !toAnswer && !isAlone,
    rematch,
    mix,
    "liven-up": mix && rematch && isSecondDraw && couldBeLivelier(state),
    reactions: isBetweenPeople && !waiting && !isAlone && !state.match && !ended && !reviewing,
    "second-player": device.isOn,
    resign: may.has("resign"),
    hints: may.has("resign") && !state.match && opponent?.bot,
    "new-game": ended || (isOver && opponent?.left && !state.quick),
    "new-opponent": isOver && state.quick && !ended && !reviewing,
    "open-review": hasReviews && state.result && !ended && !reviewing,
    review: reviewing,
    record: hasReviews && state.game > 1,
    rename: may.has("rename"),
    leave: may.has("leave"),
    "seat-elsewhere": !me && !waiting && !ended && !state.match && !state.arranged,
    "own-link": !me && !ended && state.arranged,
    "report-player": !ended && reportable(state, known.mark).length,
    "not-you": state.match ? me : waiting && !me && !ended && seats.ownName.text,
    "to-tournament": state.match && here()[0] === "r",
    unstored: known.ticket && !seats.isStored(known.ticket),
  };
}

function outage() {
  const [{ ended, known }, { isConnected, isHealthy, isRefused }] = [client, client.connection];
  if (ended) return null;
  if (isRefused) return turnedAway().message;
  if (isConnected) return !isHealthy && t("The server cannot save just now. The game will wait, and you lose no time.");
  const isTimed = known.mark && known.state?.turn && known.state.clock && !known.state.awaited.length;
  return sentences(t("Connection lost. Reconnecting…"), isTimed && t("Your clock may be running."));
}

/** @param {State} state @param {boolean} isWatching @param {boolean} showsCode Whether the invitation is on show. */
function aboutRoom(state, isWatching, showsCode) {
  const hasStarted = state.status !== "waiting";
  return facts(
    state.match
      ? t("Round {round}, game {number} of 2", { round: state.match.round, number: state.game })
      : !showsCode && t("Room {code}", { code: verbatim(state.room) }),
    state.time_control && timeControl(state.time_control),
    state.sharp ? t("Tricky starts") : state.given > 0 && t("From a position"),
    hasStarted && state.public && t("Public"),
    hasStarted && isWatching && t("You are watching"),
    // Translators: the number of spectators.
    hasStarted && state.spectators > 0 && tn("{count} watching", "{count} watching", state.spectators),
  );
}

/** @param {State} state @param {View} view */
function drawControls(state, view) {
  const [parts, reviewing, { isOn, actor }] = [visibleParts(state, view), Boolean(view.review), view.device];
  const isAnswered = isOn || (actor && state.players[OTHER[actor]]?.bot);
  setVisible(parts);
  if (parts.invite) showInvitation(state.room, 1 - (client.known.ticket?.seat ?? 0));
  if (parts["to-tournament"]) byId("to-tournament").setAttribute("href", pathOf(state));
  // Translators: stop the search for an opponent.
  setText("leave", client.known.seek ? t("Stop looking") : t("Leave room"));
  setText("accept", state.draw_offer ? t("Accept draw") : t("Accept rematch"));
  const isFreeing = isUntouched(state);
  setText("claim", isFreeing ? t("Free the seat") : t("Claim the win"));
  setText("claim-question", isFreeing ? t("Free the seat for someone else?") : t("End this game and claim the win?"));
  setText("really-claim", isFreeing ? t("Yes, free it") : t("Yes, claim it"));
  const isNameless = parts.invite && actor && state.players[actor]?.name === words.NAMELESS;
  const renaming = isOn ? t("Change names") : t("Change name");
  setText("rename", isNameless && !isOn ? t("Add your name") : renaming);
  setText("first-player", isOn ? t("First player's name") : t("New name"));
  setText("save-name", isOn ? t("Save names") : t("Save name"));
  byId("renaming").setAttribute("aria-label", renaming);
  setText("rematch", anotherTry(state, actor) ? t("Try again") : t("Rematch"));
  setText("offer-terms", isAnswered ? t("Start game") : t("Offer rematch"));
  const resigner = isOn && state.turn && words.nameOf(state, state.turn, null);
  setText("resign-question", resigner ? t("Does {name} resign?", { name: resigner }) : t("Resign this game?"));
  const leaving =
    state.arranged && state.turn ? t("Leave and resign this game?") : t("Give up your seat in this room?");
  setText("leave-question", isOn ? t("Close this room?") : leaving);
  byId("rematch").classList.toggle("primary", !reviewing);
  byId("actions").classList.toggle("with-offer", parts.accept);
  byId("hints").setAttribute("aria-pressed", String(preferences().hints));
  if (!parts.resign) dialog("confirm-resign").close();
  if (!parts.leave) dialog("confirm-leave").close();
  if (!parts["report-player"]) showText("reported", null);
  if (!parts.mix) dialog("mixing").close();
  if (!parts.rename) dialog("renaming").close();
}

/**
 * The board to show. Only hints speak of cells by name, so only they need coordinates.
 * @param {State} state @param {Me} me @param {string | null} sending @param {boolean} hasHints @returns {Picture}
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

/** @param {View} view @param {ReturnType<typeof import("../coach/hints.js").wireHints>} drawBoard */
export function drawRoom(view, drawBoard) {
  const { state, device, analysis, sending, review } = view;
  const [{ ended, known }, me, layout] = [client, device.reader, part(document.body, "layout")];
  showText("offline", outage());
  if (!state) {
    setText("status", ended ?? t("Connecting…"));
    byId("new-game").hidden = !ended;
    return;
  }
  const myTurn = Boolean(me) && state.turn === me;
  const status = ended ?? words.status(state, me);
  setTitle(facts(myTurn ? `● ${status}` : status, "noughts"));
  layout.dataset.phase = review ? "review" : state.result ? outcome(state.result, me) : state.status;
  if (review) setText("status", review);
  showText("cause", !review && !ended && words.cause(state, me));
  const seeker = !ended && known.seek && nameInText(String(known.seek.name));
  showText("seen-as", seeker && t("Strangers will see you as {name}.", { name: seeker }));
  drawControls(state, view);
  setText("facts", aboutRoom(state, !known.mark && !ended, !byId("invite").hidden));
  drawPlayers(state, known.mark, me, !ended && client.connection.isConnected && !device.isOn);
  const hasHints = preferences().hints && !byId("hints").hidden;
  if (review) byId("hint-card").hidden = true;
  else drawBoard(picture(state, device.isOn ? state.turn : me, sending, hasHints), analysis, status);
  drawTime(state, device);
}

/**
 * Draws the parts that change between states. They count on in an outage, as the server's own clocks do.
 * @param {State | null} state @param {OneDevice} device
 */
export function drawTime(state, { actor, reader, waiting }) {
  const [{ known, ended }, { isHealthy, isConnected }] = [client, client.connection];
  const [{ serviceTime }, underWay] = [known, words.underWay(waiting)];
  if (showText("under-way", underWay)) announce(underWay);
  // A draw that is being answered is no longer a question. A rematch's terms must show for as long as Accept does.
  if (state) showText("offer", !(underWay && state.draw_offer) && words.offer(state, reader));
  if (!state || !isHealthy) return;
  const may = allowed(state, actor, serviceTime);
  field("draw").disabled = !may.includes("offer_draw");
  field("rematch").disabled = !may.includes("rematch");
  for (const id of ["mix", "liven-up"]) field(id).disabled = !may.includes("new_terms");
  byId("claim").hidden = !may.includes("claim");
  if (!may.includes("claim")) dialog("confirm-claim").close();
  const away = sentences(words.away(state, reader), words.claimToCome(state, reader, serviceTime));
  showText("away", !ended && isConnected && away);
  showText("why-no-offer", words.whyNoOffer(state, actor, serviceTime));
  // A server that is down charges nobody's time, and a whole class would watch theirs run out.
  const isUnknown = Boolean(state.match) && !isConnected;
  const countdown = !ended && !isUnknown && words.countdowns(state, reader, serviceTime);
  const wasQuiet = byId("countdown").hidden;
  showText("countdown", countdown);
  // No new state brings this one, so nothing else would read it out.
  if (countdown && wasQuiet && state.match && state.move_due) announce(countdown);
  drawClocks(state, isUnknown);
}
