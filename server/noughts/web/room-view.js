// Draws a room. It changes what is on the page in place, and decides nothing.
import { listLabels } from "./board.js";
import { byId, setLine, setText } from "./dom.js";
import { showInvitation } from "./invite.js";
import * as words from "./words.js";

const LOW_TIME_MS = 10_000;

const rows = (me) => Object.entries({ "player-top": words.OTHER[me ?? "X"], "player-bottom": me ?? "X" });

function presence(player, isMe) {
  if (!player || player.bot) return "";
  if (isMe) return "you";
  return player.left ? "left" : player.online ? "online" : "offline";
}

/** Which parts of the page apply just now. */
function visibleParts({ state, mark: me, ended }, reviewing) {
  const seated = Boolean(me) && !ended;
  const [waiting, playing, finished] = ["waiting", "playing", "finished"].map((status) => seated && state.status === status);
  const opponent = state.players[words.OTHER[me]];
  const offerer = state.draw_offer ?? state.rematch_offer;
  const toAnswer = seated && offerer === words.OTHER[me];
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
    hints: playing && Boolean(opponent.bot),
    rematch: finished && !offerer && !opponent.left,
    "open-review": Boolean(state.result) && state.moves.length > 0 && !reviewing,
    review: reviewing,
    leave: waiting || finished,
    "new-game": Boolean(ended || (finished && opponent.left)),
    record: Boolean(state.result) || state.game > 1,
  };
}

export function drawRoom(stay, board, { labels, sending, reviewing }) {
  const { state, ended } = stay;
  byId("offline").hidden = stay.connected || Boolean(ended);
  if (!state) {
    setText(byId("status"), ended ?? "Connecting…");
    byId("new-game").hidden = !ended;
    return;
  }
  const me = stay.mark;
  const myTurn = Boolean(me) && state.turn === me;
  const status = ended ?? words.status(state, me);
  document.title = `${myTurn ? "● " : ""}${status} · noughts`;
  document.querySelector(".table").classList.toggle("waiting", state.status === "waiting");
  setText(byId("status"), status);
  const role = !me && !ended && state.status !== "waiting" && "You are watching";
  const audience = state.spectators > 0 && state.status !== "waiting" && `${state.spectators} watching`;
  setText(byId("facts"), [`Room ${state.room}`, words.timeControl(state), role, audience].filter(Boolean).join(" · "));
  setLine("offer", words.offer(state, me));

  const parts = visibleParts(stay, reviewing);
  for (const [id, visible] of Object.entries(parts)) byId(id).hidden = !visible;
  if (parts.invite) showInvitation(state.room);
  if (!parts.resign) byId("confirm").close();
  setText(byId("accept"), `Accept ${state.draw_offer ? "draw" : "rematch"}`);
  setText(byId("score"), words.score(state));
  byId("moves").value = state.moves.join(" ");
  byId("hint-card").hidden = !labels;
  listLabels(byId("hint-list"), labels ?? {});

  for (const [id, mark] of rows(me)) {
    const [row, player] = [byId(id), state.players[mark]];
    row.dataset.mark = mark;
    row.classList.toggle("on-turn", state.turn === mark);
    setText(row.querySelector(".mark"), mark);
    setText(row.querySelector(".name"), player?.name ?? "Empty seat");
    setText(row.querySelector(".presence"), ended || !stay.connected ? "" : presence(player, mark === me));
  }
  if (!reviewing) {
    const tags = Object.fromEntries(state.moves.slice(-1).map((cell) => [cell, "last"]));
    if (sending && !stay.connected) tags[sending] = "sending";
    board.show({ text: state.board, tags, lines: state.result?.lines, labels: labels ?? {}, inert: !myTurn });
  }
  drawTime(stay);
}

/** The parts that change between states. They stand still while the server cannot be reached. */
export function drawTime(stay) {
  const { state } = stay;
  if (!state || !stay.connected) return;
  const countdowns = state.deadlines.map((each) => words.countdown(state, each, stay.mark, stay.serviceTime));
  setLine("countdown", stay.ended ? null : countdowns.join(" "));
  for (const [id, mark] of rows(stay.mark)) {
    const face = byId(id).querySelector(".clock");
    const running = state.clock?.running === mark;
    const left = state.clock && Math.max(0, state.clock[mark] - (running ? Math.max(0, stay.elapsed - (state.clock.held ?? 0)) : 0));
    face.hidden = !state.clock;
    setText(face, state.clock ? words.clock(left) : "");
    face.classList.toggle("running", running);
    face.classList.toggle("low", left < LOW_TIME_MS);
  }
}
