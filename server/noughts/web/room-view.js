// Draws a room. It changes what is on the page in place, and decides nothing.
import { listLabels, withMark } from "./board.js";
import { byId, dialog, field, part, setLine, setText } from "./dom.js";
import { showInvitation } from "./invite.js";
import { OTHER } from "./place.js";
import * as words from "./words.js";

/** @import { Client } from "./client.js" */

const LOW_TIME_MS = 10_000;

/** @param {Mark | null} me @returns {[HTMLElement, Mark][]} */
const rows = (me) => [[byId("player-top"), OTHER[me ?? "X"]], [byId("player-bottom"), me ?? "X"]];

/** @param {Player | null} player @param {boolean} isMe */
function presence(player, isMe) {
  if (!player || player.bot) return "";
  if (isMe) return "you";
  return player.left ? "left" : player.online ? "online" : "offline";
}

/** Until the room's first move, a seat can be given up at no cost. @param {State} state */
const isUntouched = (state) => state.game === 1 && !state.result && state.moves.length === 0;

/** Which parts of the page apply just now. @param {State} state @param {Mark | null} me @param {boolean} ended @param {boolean} reviewing */
function visibleParts(state, me, ended, reviewing) {
  const [waiting, playing, finished] = ["waiting", "playing", "finished"].map((status) => Boolean(me) && state.status === status);
  const opponent = me && state.players[OTHER[me]];
  const offerer = state.draw_offer ?? state.rematch_offer;
  const toAnswer = me !== null && offerer === OTHER[me];
  return {
    "join-form": !me && !ended && state.status === "waiting",
    invite: waiting && !state.quick,
    "other-seat": waiting && !state.quick,
    "add-easy": waiting,
    "add-perfect": waiting,
    accept: toAnswer,
    decline: toAnswer,
    draw: playing && !offerer,
    resign: playing,
    hints: playing && Boolean(opponent?.bot),
    rematch: finished && !offerer && !opponent?.left,
    "open-review": Boolean(state.result) && state.moves.length > 0 && !reviewing,
    review: reviewing,
    rename: Boolean(me),
    leave: waiting || finished || (playing && isUntouched(state)),
    "new-game": ended || (finished && Boolean(opponent?.left)),
    record: Boolean(state.result) || state.game > 1,
  };
}

/** @param {Client} client */
function outage({ isConnected, isHealthy, ended, place }) {
  if (ended) return null;
  if (!isConnected) return `Connection lost. Reconnecting…${place.mark && place.state?.turn && place.state.clock ? " Your clock may be running." : ""}`;
  return !isHealthy && "The server cannot save just now. The game waits, and the time is not charged.";
}

/**
 * `sending` is a move that the server has not yet confirmed.
 * @param {Client} client @param {import("./board.js").Board} board
 * @param {{labels: Record<string, Label> | null, sending: string | null, reviewing: boolean}} extras
 */
export function drawRoom(client, board, { labels, sending, reviewing }) {
  const { ended, place: { state, mark: me } } = client;
  setLine("offline", outage(client));
  if (!state) {
    setText(byId("status"), ended ?? "Connecting…");
    byId("new-game").hidden = !ended;
    return;
  }
  const myTurn = Boolean(me) && state.turn === me;
  const status = ended ?? words.status(state, me);
  document.title = `${myTurn ? "● " : ""}${status} · noughts`;
  part(document.body, "table").classList.toggle("waiting", state.status === "waiting");
  setText(byId("status"), status);
  const role = !me && !ended && state.status !== "waiting" && "You are watching";
  const audience = state.spectators > 0 && state.status !== "waiting" && `${state.spectators} watching`;
  setText(byId("facts"), [`Room ${state.room}`, words.timeControl(state), role, audience].filter(Boolean).join(" · "));
  setLine("offer", words.offer(state, me));

  const parts = visibleParts(state, me, Boolean(ended), reviewing);
  for (const [id, visible] of Object.entries(parts)) byId(id).hidden = !visible;
  if (parts.invite) showInvitation(state.room, 1 - (client.place.ticket?.seat ?? 0));
  if (!parts.resign) dialog("confirm-resign").close();
  if (!parts.leave) dialog("confirm-leave").close();
  if (!parts.rename) dialog("renaming").close();
  setText(byId("accept"), `Accept ${state.draw_offer ? "draw" : "rematch"}`);
  setText(byId("score"), words.score(state));
  field("moves").value = state.moves.join(" ");
  byId("hint-card").hidden = !labels;
  listLabels(byId("hint-list"), labels ?? {});

  for (const [row, mark] of rows(me)) {
    const player = state.players[mark];
    row.dataset.mark = mark;
    row.classList.toggle("on-turn", state.turn === mark);
    setText(part(row, "mark"), mark);
    setText(part(row, "name"), player?.name ?? "Empty seat");
    setLine(`${row.id}-badge`, Boolean(player?.bot) && "bot");
    setText(part(row, "presence"), ended || !client.isConnected ? "" : presence(player, mark === me));
  }
  if (!reviewing) {
    const tags = Object.fromEntries(state.moves.slice(-1).map((cell) => [cell, "last"]));
    const pending = me && myTurn && sending;
    if (pending) tags[pending] = "sending";
    const text = pending ? withMark(state.board, pending, me) : state.board;
    board.show({ text, tags, lines: state.result?.lines, labels: (!pending && labels) || {}, inert: !myTurn });
  }
  drawTime(client);
}

/** The parts that change between states. They count on while the server cannot be reached, as its own clocks do. @param {Client} client */
export function drawTime({ place, ended, isHealthy }) {
  const { state, mark: me, serviceTime } = place;
  if (!state || !isHealthy) return;
  setLine("countdown", !ended && words.countdowns(state, me, serviceTime));
  const whyNoOffer = words.whyNoOffer(state, me, serviceTime);
  setLine("why-no-offer", whyNoOffer);
  field("draw").disabled = field("rematch").disabled = Boolean(whyNoOffer);
  for (const [row, mark] of rows(me)) {
    const [face, left] = [part(row, "clock"), place.timeLeft(mark)];
    face.hidden = !state.clock;
    setText(face, state.clock ? words.clock(left) : "");
    face.classList.toggle("running", state.clock?.running === mark);
    face.classList.toggle("low", left < LOW_TIME_MS);
  }
}
