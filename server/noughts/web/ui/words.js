// What the page says about a room. `me` is the reader's mark, or null for a spectator.
import { MARKS, OTHER } from "../net/marks.js";

/** @typedef {Mark | null} Me */

/** @type {Record<string, string>} */
const HOW = { resignation: "resigned", timeout: "ran out of time", abandoned: "abandoned the game" };

/** The isolates keep a right-to-left name from reordering the sentence around it. @param {string} text */
const isolated = (text) => (/[\u0590-\u08ff\ufb1d-\ufefc]/.test(text) ? `\u2068${text}\u2069` : text);

/** @param {State} state @param {Mark} mark */
const name = (state, mark) => isolated(state.players[mark]?.name ?? "");

/** @param {{bot?: string | null, program?: boolean} | null} player */
export const badgeOf = (player) => (player?.bot ? "bot" : player?.program ? "program" : "");

/**
 * The brackets always follow the name, so no name can pass for a bot.
 * @param {State} state
 * @param {Mark} mark
 * @param {Me} me
 */
const who = (state, mark, me) =>
  mark === me ? "You" : `${name(state, mark)} (${[mark, badgeOf(state.players[mark])].filter(Boolean).join(", ")})`;

/** @param {string} text */
export const sentence = (text) => (/[.…]$/.test(text) ? text : `${text}.`);

/** @param {number} ms */
const seconds = (ms) => `${Math.max(0, Math.ceil(ms / 1000))}\u00a0s`;

/** @param {{time_control?: TimeControl | null}} state */
export function timeControl({ time_control: control }) {
  if (!control) return "No clock";
  const initial =
    control.initial >= 60 && control.initial % 60 === 0 ? `${control.initial / 60} min` : `${control.initial} s`;
  return `${initial} + ${control.increment} s`.replaceAll(" ", "\u00a0");
}

/** @param {string[][]} lines */
export const onLines = (lines) => `on ${lines.map((line) => line.join("-")).join(" and ")}`;

/** @param {number} ms */
export function clock(ms) {
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const whole = Math.floor(ms / 1000);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {State} state @param {Me} me */
export function status(state, me) {
  if (state.turn) return state.turn === me ? "Your turn" : `${who(state, state.turn, me)} to move`;
  if (!state.result) {
    if (!me) return `${name(state, state.players.X ? "X" : "O")} is waiting for an opponent`;
    return state.quick ? "Looking for an opponent…" : "Waiting for an opponent";
  }
  return ended({ ...state.result, reason: state.match?.cause ?? state.result.reason }, (mark) => who(state, mark, me));
}

/** @param {Result} result @param {(mark: Mark) => string} subject */
function ended({ winner, reason, lines }, subject) {
  if (!winner)
    return (
      {
        agreement: "Draw by agreement",
        full_board: "Draw: the board is full",
        round_ended: "Draw: the host ended the round",
      }[reason] ?? "Draw"
    );
  const [won, lost] = [subject(winner), subject(OTHER[winner])];
  const wins = `${won} ${won === "You" ? "win" : "wins"}`;
  if (lines.length) return `${wins} ${onLines(lines)}`;
  return reason in HOW ? `${wins}: ${lost === "You" ? "you" : lost} ${HOW[reason]}` : wins;
}

/**
 * For a game that is no longer its room's.
 * @param {{result: Result | null, players?: Partial<Record<Mark, string>>}} game
 * @param {Me} me
 */
export const ending = ({ result, players = {} }, me = null) =>
  result
    ? ended(result, (mark) => (mark === me ? "You" : players[mark] ? `${isolated(players[mark])} (${mark})` : mark))
    : "An unfinished game";

/** To a spectator, anyone's win is a win. @param {Result} result @param {Me} me */
export const outcome = ({ winner }, me) => (!winner ? "draw" : me && winner !== me ? "loss" : "win");

/** @param {State} state @param {Me} me */
export function offer(state, me) {
  const mark = state.draw_offer ?? state.rematch_offer;
  return (
    mark && `${who(state, mark, me)} ${mark === me ? "offered" : "offers"} a ${state.draw_offer ? "draw" : "rematch"}.`
  );
}

/** Every deadline that can fall, and the time for a move among them. @param {State} state @returns {Deadline[]} */
function deadlines({ deadlines: all, turn, move_due: at, players }) {
  return turn && at && players[OTHER[turn]]?.online ? [...all, { mark: turn, kind: "move", at }] : all;
}

/** @param {State} state @param {Deadline} deadline @param {Me} me @param {number} now */
function countdown(state, { mark, kind, at }, me, now) {
  const [subject, left, mine] = [who(state, mark, me), seconds(at - now), mark === me];
  const sentences = {
    first_move: `${subject} must make a first move within ${left}.`,
    move: `${subject} must move within ${left}.`,
    seat_freed: mine ? `You lose the seat in ${left}.` : `${subject} is offline. The seat is freed in ${left}.`,
    abandoned: mine ? `You forfeit in ${left}.` : `${subject} is offline. They forfeit the game in ${left}.`,
  };
  return sentences[/** @type {"move"} */ (kind)] ?? `${subject}: ${left} left.`;
}

/** For each side, the one that falls first. @param {State} state @param {Me} me @param {number} now */
export function countdowns(state, me, now) {
  if (state.match?.next_game_at) return `Game 2 starts in ${seconds(state.match.next_game_at - now)}.`;
  const soonest = [...deadlines(state)].sort((a, b) => a.at - b.at);
  return MARKS.flatMap((mark) => soonest.find((each) => each.mark === mark) ?? [])
    .map((each) => countdown(state, each, me, now))
    .join(" ");
}

/**
 * For a game on another page, whose state came `since` ms ago.
 * @param {State} state
 * @param {Mark} me
 * @param {number} then
 * @param {number} since
 */
export function waitingGame(state, me, then, since) {
  const threats = deadlines(state).filter(({ mark }) => mark === me);
  const flag = state.clock?.running === me ? then + state.clock[me] + (state.clock.held ?? 0) : Infinity;
  const first = [...threats, { mark: me, kind: "move", at: flag }].sort((a, b) => a.at - b.at)[0];
  const game = `${state.turn === me ? "Your turn" : "You are in a game"} against ${who(state, OTHER[me], me)}.`;
  return first.at === Infinity ? game : `${game} ${countdown(state, first, me, then + since)}`;
}

/** With the reader's own first. @param {State} state @param {Mark[]} marks */
export function score(state, marks) {
  const wins = marks.map((mark) => state.players[mark]?.score ?? 0);
  return { shown: wins.join("\u2009–\u2009"), draws: state.draws ? `${state.draws} drawn` : "" };
}

/** @param {State} before @param {State} after @param {Mark} mark @param {Me} me */
function aboutPlayer(before, after, mark, me) {
  const [was, now] = [before.players[mark], after.players[mark]];
  if (!was || !now) return now ? [`${who(after, mark, me)} joined.`] : was ? [`${who(before, mark, me)} left.`] : [];
  const subject = who(after, mark, me);
  const whose = mark === me ? "Your" : `${name(after, mark)}'s`;
  const counted = after.deadlines.some((each) => each.mark === mark);
  return [
    was.name !== now.name && mark !== me && `${who(before, mark, me)} is now called ${name(after, mark)}.`,
    now.left && !was.left && `${subject} left the room.`,
    now.online &&
      !was.online &&
      mark !== me &&
      `${subject} is ${after.match && after.moves.length === after.given ? "here" : "back"}.`,
    was.online && !now.online && !now.left && !counted && !(after.match && after.result) && `${subject} is offline.`,
    was.can_offer_draw && !now.can_offer_draw && `${whose} draw offer was declined.`,
    now.rematch_after && now.rematch_after !== was.rematch_after && `${whose} rematch offer was declined.`,
  ].filter(Boolean);
}

/**
 * What happened between two states of a room that the board and the heading do not show.
 * @param {State} before
 * @param {State} after
 * @param {Me} me
 */
export function notes(before, after, me) {
  if (before.game !== after.game)
    return after.result ? [] : [`Game ${after.game} begins.${me ? ` You are ${me}.` : ""}`];
  return MARKS.flatMap((mark) => aboutPlayer(before, after, mark, me));
}

/**
 * All that a screen reader should hear of a change, each thing once.
 * @param {State} before
 * @param {State} after
 * @param {Me} me
 * @param {number} now
 */
export function spoken(before, after, me, now) {
  const seen = before.game === after.game ? before.moves.length : after.given;
  const moves = after.moves
    .slice(seen)
    .map((cell, index) => `${who(after, MARKS[(seen + index) % 2], me)} played ${cell}.`);
  const turned = moves.length > 0 || before.status !== after.status || before.game !== after.game;
  const fresh = deadlines(after).filter(
    ({ mark, at }) => !deadlines(before).some((each) => each.mark === mark && each.at === at),
  );
  return [
    ...notes(before, after, me),
    ...moves,
    offer(after, me) !== offer(before, me) && offer(after, me),
    turned && sentence(status(after, me)),
    ...fresh.map((deadline) => countdown(after, deadline, me, now)),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * Why a tap on a cell does nothing, as far as the state alone shows.
 * @param {State} state
 * @param {Me} me
 * @param {boolean} taken
 */
export function whyNoMove(state, me, taken) {
  if (!me) return state.status === "waiting" ? "Join the game first." : "You are watching this game.";
  if (!state.turn) return state.result ? "The game is over." : "The game starts when an opponent joins.";
  if (state.turn !== me) return `It is ${state.turn}'s turn. Wait for their move.`;
  return taken ? "That cell is taken. Choose an empty one." : null;
}

/** Why the offer that fits the moment cannot be made. @param {State} state @param {Me} me @param {number} now */
export function whyNoOffer(state, me, now) {
  const player = me && state.players[me];
  if (!me || !player || state.draw_offer || state.rematch_offer || state.players[OTHER[me]]?.left) return null;
  if (state.turn && !player.can_offer_draw) return "After a declined draw, you must move before you offer another.";
  const wait = (player.rematch_after ?? 0) - now;
  return state.result && wait > 0 ? `After a declined rematch, you can ask again in ${seconds(wait)}.` : null;
}
