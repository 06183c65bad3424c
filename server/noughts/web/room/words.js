// What the page says about a room. Each sentence is whole, so that it can be translated.
import { MARKS, OTHER } from "../net/marks.js";
import { verbatim } from "../ui/dom.js";
import { seconds, timeControl } from "../ui/words.js";

/** @import { Me } from "../ui/words.js" */

// The server's name for one who gave none.
const NAMELESS = "Anonymous";

/**
 * A spectator is told the mark too, as two players can have one name.
 * @param {State} state @param {Mark} mark @param {Me} me
 */
export function nameOf(state, mark, me) {
  const name = verbatim(state.players[mark]?.name ?? "");
  return me || state.status === "waiting" ? name : `${name} (${mark})`;
}

/** The heading. @param {State} state @param {Me} me */
export function status(state, me) {
  const { turn, result } = state;
  const mark = turn ?? result?.winner ?? (state.players.X ? "X" : "O");
  const name = nameOf(state, mark, me);
  if (turn) return mark === me ? "Your turn" : me ? `${name}'s turn` : `${name} to move`;
  if (result) return !result.winner ? "Draw" : mark === me ? "You win!" : `${name} wins`;
  if (!me && state.players[mark]?.name === NAMELESS && !state.public) return "You are invited to play";
  if (!me) return `${name} is waiting for an opponent`;
  return state.quick ? "Looking for an opponent…" : "Waiting for an opponent";
}

/** Why the game ended, if the board does not show it. @param {State} state @param {Me} me */
export function cause(state, me) {
  if (!state.result) return null;
  const loser = OTHER[state.result.winner ?? "X"];
  const [name, isMe] = [nameOf(state, loser, me), loser === me];
  /** @type {Record<string, string>} */
  const causes = {
    resignation: isMe ? "You resigned." : `${name} resigned.`,
    timeout: isMe ? "You ran out of time." : `${name} ran out of time.`,
    abandoned: isMe ? "You were away for too long." : `${name} was away for too long.`,
    agreement: "Both players agreed to a draw.",
    round_ended: "The host ended the round.",
  };
  return causes[state.match?.cause ?? state.result.reason] ?? null;
}

/** @param {State} state @param {Me} me */
export function offer(state, me) {
  const mark = state.draw_offer ?? state.rematch_offer;
  if (!mark) return null;
  const name = nameOf(state, mark, me);
  if (state.draw_offer) return mark === me ? "You offered a draw." : `${name} offers a draw.`;
  const offered = mark === me ? "You offered a rematch." : `${name} offers a rematch.`;
  return state.rematch_terms ? `${offered} ${terms(state.rematch_terms)}` : offered;
}

/** @param {Terms} terms */
function terms({ clock, sharp }) {
  if (!clock) return sharp ? "It has sharp starts, and no clock." : "It has an empty board, and no clock.";
  const time = timeControl({ time_control: clock });
  return sharp ? `It has sharp starts, and a clock of ${time}.` : `It has an empty board, and a clock of ${time}.`;
}

/** Whether nobody loses this game just by being away. @param {State} state */
export const isPatient = ({ patient, time_control, deadlines }) => patient && !time_control && !deadlines.length;

/** @param {State} state @param {Me} me */
export function away(state, me) {
  const mark = MARKS.find((each) => each !== me && !state.players[each]?.online && !state.players[each]?.bot);
  return state.turn && mark && isPatient(state) ? `${nameOf(state, mark, me)} is away. The game will wait.` : null;
}

/** Every deadline that can fall, and the time for a move among them. @param {State} state @returns {Deadline[]} */
export function deadlines({ deadlines: all, turn, move_due: at, players, match }) {
  if (!turn || !at) return all;
  if (match) return [...all, { mark: turn, kind: "untimed_move", at }];
  return players[OTHER[turn]]?.online ? [...all, { mark: turn, kind: "move", at }] : all;
}

/** A tournament with no clock is for young children, so it speaks of time only near the end. @param {Deadline} deadline @param {number} now */
const isWorthSaying = ({ kind, at }, now) => kind !== "untimed_move" || at - now <= 30_000;

/** @param {State} state @param {Deadline} deadline @param {Me} me @param {number} now */
export function countdown(state, { mark, kind, at }, me, now) {
  const [name, time, isMe] = [nameOf(state, mark, me), seconds(at - now), mark === me];
  /** @type {Record<string, string>} */
  const sentences = {
    first_move: isMe ? `You must make a first move within ${time}.` : `${name} must make a first move within ${time}.`,
    untimed_move: isMe ? `Time to choose a cell. You have ${time}.` : `${name} has ${time} to choose a cell.`,
    seat_freed: isMe ? `You lose the seat in ${time}.` : `${name} is offline. The seat is freed in ${time}.`,
    abandoned: isMe ? `You forfeit in ${time}.` : `${name} is offline. They forfeit the game in ${time}.`,
  };
  return sentences[kind] ?? (isMe ? `You must move within ${time}.` : `${name} must move within ${time}.`);
}

/** For each side, the one that falls first. @param {State} state @param {Me} me @param {number} now */
export function countdowns(state, me, now) {
  if (state.match?.next_game_at) return `Game 2 starts in ${seconds(state.match.next_game_at - now)}.`;
  const soonest = deadlines(state)
    .filter((each) => isWorthSaying(each, now))
    .sort((a, b) => a.at - b.at);
  const firsts = MARKS.flatMap((mark) => soonest.find((each) => each.mark === mark) ?? []);
  return firsts.map((each) => countdown(state, each, me, now)).join(" ");
}

/** @param {State} before @param {State} after @param {Mark} mark @param {Me} me */
function aboutPlayer(before, after, mark, me) {
  const [was, now, isMe] = [before.players[mark], after.players[mark], mark === me];
  const [oldName, name] = [nameOf(before, mark, me), nameOf(after, mark, me)];
  if (!now) return was ? [`${oldName} left.`] : [];
  if (!was) return [isMe ? "You joined." : `${name} joined.`];
  const isCounted = away(after, me) || after.deadlines.some((each) => each.mark === mark);
  const isFirstSight = after.match && after.moves.length === after.given;
  const wentOffline = was.online && !now.online && !now.left && !isCounted && !(after.match && after.result);
  const drawDeclined = was.can_offer_draw && !now.can_offer_draw;
  const rematchDeclined = now.rematch_after && now.rematch_after !== was.rematch_after;
  if (isMe)
    return [drawDeclined && "Your draw offer was declined.", rematchDeclined && "Your rematch offer was declined."];
  return [
    // In a tournament only the host changes a name, and then to be rid of it.
    was.name !== now.name && !after.match && `${oldName} is now called ${verbatim(now.name)}.`,
    now.left && !was.left && `${name} left the room.`,
    now.online && !was.online && (isFirstSight ? `${name} is here.` : `${name} is back.`),
    wentOffline && `${name} is offline.`,
    drawDeclined && !after.result && `${name}'s draw offer was declined.`,
    rematchDeclined && `${name}'s rematch offer was declined.`,
  ];
}

/**
 * What happened between two states of a room that the board and the heading do not show.
 * @param {State} before @param {State} after @param {Me} me
 */
export function notes(before, after, me) {
  if (before.game === after.game) return MARKS.flatMap((mark) => aboutPlayer(before, after, mark, me)).filter(Boolean);
  if (after.result) return [];
  return [me ? `Game ${after.game} begins. You are ${me}.` : `Game ${after.game} begins.`];
}

/** A heading, ended so that a screen reader pauses after it. @param {string} text */
export const spokenHeading = (text) => (/[.…!]$/.test(text) ? text : `${text}.`);

/**
 * All that a screen reader should hear of a change, each thing once.
 * @param {State} before @param {State} after @param {Me} me @param {number} now
 */
export function spoken(before, after, me, now) {
  const seen = before.game === after.game ? before.moves.length : after.given;
  const moves = after.moves.slice(seen).map((cell, index) => {
    const mark = MARKS[(seen + index) % 2];
    return mark === me ? `You played ${cell}.` : `${nameOf(after, mark, me)} played ${cell}.`;
  });
  const turned = moves.length > 0 || before.status !== after.status || before.game !== after.game;
  const fresh = deadlines(after).filter(
    ({ mark, at }) => !deadlines(before).some((each) => each.mark === mark && each.at === at),
  );
  const sentences = [
    ...notes(before, after, me),
    ...moves,
    offer(after, me) !== offer(before, me) && offer(after, me),
    away(after, me) !== away(before, me) && away(after, me),
    turned && cause(after, me),
    turned && spokenHeading(status(after, me)),
    ...fresh.filter((each) => isWorthSaying(each, now)).map((deadline) => countdown(after, deadline, me, now)),
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * Why a tap on a cell does nothing, as far as the state alone shows.
 * @param {State} state @param {Me} me @param {boolean} isTaken
 */
export function whyNoMove(state, me, isTaken) {
  if (!me) return "You are watching this game.";
  if (!state.turn) return state.result ? "The game is over." : "The game starts when an opponent joins.";
  if (state.turn !== me) return "It is not your turn yet.";
  return isTaken ? "That cell is taken. Choose an empty one." : null;
}

/** Why the offer that fits the moment cannot be made. @param {State} state @param {Me} me @param {number} now */
export function whyNoOffer(state, me, now) {
  const player = me && state.players[me];
  if (!me || !player || state.draw_offer || state.players[OTHER[me]]?.left) return null;
  if (state.turn && !player.can_offer_draw) return "After a declined draw, you must move before you offer another.";
  const wait = (player.rematch_after ?? 0) - now;
  return state.result && wait > 0 ? `After a declined rematch, you can ask again in ${seconds(wait)}.` : null;
}

// On a good link the answer comes sooner, and the words would only flicker.
const SLOW_MS = 600;
/** A move says so in its cell, and a name in its dialog. @type {Record<string, string>} */
const UNDER_WAY = {
  resign: "Resigning…",
  offer_draw: "Offering a draw…",
  accept_draw: "Accepting the draw…",
  decline_draw: "Declining the draw…",
  rematch: "Asking for a rematch…",
  decline_rematch: "Declining the rematch…",
  claim: "Making your claim…",
  add_bot: "Adding the bot…",
  leave: "Leaving the room…",
};

/** @param {import("../saved/pending.js").PendingRequest[]} waiting */
export function underWay(waiting) {
  const slow = waiting.filter(({ askedAt }) => Date.now() - askedAt > SLOW_MS);
  return slow.flatMap(({ request }) => UNDER_WAY[request.type] ?? []).join(" ");
}

/**
 * Why no move is taken while these wait.
 * @param {import("../saved/pending.js").PendingRequest[]} waiting @param {string} cell
 */
export function endsTheGame(waiting, cell) {
  const types = waiting.map(({ request }) => request.type);
  if (types.includes("resign")) return `Your move ${cell} was not played, as you are resigning.`;
  return types.includes("accept_draw") ? `Your move ${cell} was not played, as you are accepting the draw.` : null;
}
