// What the page says about a room. `me` is the reader's mark, or null for a spectator.

export const OTHER = { X: "O", O: "X" };
const MARKS = ["X", "O"];
const HOW = { resignation: "resigned", timeout: "ran out of time", abandoned: "abandoned the game" };

// The isolates keep a right-to-left name from reordering the sentence around it.
const isolated = (name) => (/[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name);
const who = (state, mark, me) => (mark === me ? "You" : `${isolated(state.players[mark].name)} (${mark})`);

export const names = (state) => MARKS.flatMap((mark) => state.players[mark]?.name ?? []).map(isolated).join(" v ");

export function timeControl({ time_control: control }) {
  if (!control) return "No clock";
  const initial = control.initial > 60 && control.initial % 60 === 0 ? `${control.initial / 60} min` : `${control.initial} s`;
  return `${initial} + ${control.increment} s`.replaceAll(" ", "\u00a0");
}

export const onLines = (lines) => `on ${lines.map((line) => line.join("-")).join(" and ")}`;

export function clock(ms) {
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function status(state, me) {
  if (state.turn) return state.turn === me ? "Your turn" : `${who(state, state.turn, me)} to move`;
  if (!state.result) {
    if (!me) return `${names(state)} is waiting for an opponent`;
    return state.quick ? "Looking for an opponent…" : "Waiting for an opponent";
  }
  const { winner, reason, lines } = state.result;
  if (!winner) return reason === "agreement" ? "Draw by agreement" : "Draw: the board is full";
  const wins = `${who(state, winner, me)} ${winner === me ? "win" : "wins"}`;
  if (lines.length) return `${wins} ${onLines(lines)}`;
  return `${wins}: ${OTHER[winner] === me ? "you" : who(state, OTHER[winner], me)} ${HOW[reason]}`;
}

export function offer(state, me) {
  const mark = state.draw_offer ?? state.rematch_offer;
  return mark && `${who(state, mark, me)} ${mark === me ? "offered" : "offers"} a ${state.draw_offer ? "draw" : "rematch"}.`;
}

export function countdown(state, { mark, kind, at }, me, now) {
  const [subject, left] = [who(state, mark, me), `${Math.max(0, Math.ceil((at - now) / 1000))} s`];
  if (kind === "first_move") return `${subject} must make a first move within ${left}.`;
  return `${subject} is offline. ${kind === "seat_freed" ? "The seat is freed" : "They forfeit the game"} in ${left}.`;
}

export function score(state) {
  const seated = MARKS.filter((mark) => state.players[mark]);
  const wins = seated.map((mark) => `${who(state, mark, null)} ${state.players[mark].score}`);
  return `Score: ${wins.join(", ")}, draws ${state.draws}`;
}

function aboutPlayer(before, after, mark, me) {
  const [was, now] = [before.players[mark], after.players[mark]];
  if (!was || !now) return now ? [`${who(after, mark, me)} joined.`] : was ? [`${who(before, mark, me)} left.`] : [];
  const subject = who(after, mark, me);
  const whose = mark === me ? "Your" : `${isolated(now.name)}'s`;
  const counted = after.deadlines.some((each) => each.mark === mark);
  return [
    now.left && !was.left && `${subject} left the room.`,
    now.online && !was.online && mark !== me && `${subject} is back.`,
    was.online && !now.online && !now.left && !counted && `${subject} is offline.`,
    was.can_offer_draw && !now.can_offer_draw && `${whose} draw offer was declined.`,
    before.rematch_offer === mark && !after.rematch_offer && !now.left && `${whose} rematch offer was declined.`,
  ].filter(Boolean);
}

/** What happened between two states of a room that the board and the heading do not show. */
export function notes(before, after, me) {
  if (before.game !== after.game) return [`Game ${after.game} begins.${me ? ` You are ${me}.` : ""}`];
  return MARKS.flatMap((mark) => aboutPlayer(before, after, mark, me));
}

/** All that a screen reader should hear of a change, each thing once. */
export function spoken(before, after, me, now) {
  const seen = before.game === after.game ? before.moves.length : 0;
  const moves = after.moves.slice(seen).map((cell, index) => `${who(after, MARKS[(seen + index) % 2], me)} played ${cell}.`);
  const turned = moves.length > 0 || before.status !== after.status || before.game !== after.game;
  const isNew = ({ mark, at }) => !before.deadlines.some((each) => each.mark === mark && each.at === at);
  return [
    ...notes(before, after, me),
    ...moves,
    offer(after, me) !== offer(before, me) && offer(after, me),
    turned && `${status(after, me)}.`,
    ...after.deadlines.filter(isNew).map((deadline) => countdown(after, deadline, me, now)),
  ].filter(Boolean).join(" ");
}
