// What the page says about a room.

import { sentences, t } from "../language.js";
import { MARKS, OTHER } from "../net/notation.js";
import { nameInText, seconds, timeControl } from "../ui/words.js";
import { awaited, isUntouched } from "./choices.js";

/** @import { PendingRequest } from "../saved/pending.js" */

// The server's name for one who gave none.
export const NAMELESS = "Anonymous";

/**
 * A player's name in a sentence. A spectator gets the mark too, as two players can have one name.
 * @param {State} state @param {Mark} mark @param {Me} me
 */
export function nameOf(state, mark, me) {
  const name = nameInText(state.players[mark]?.name ?? "");
  return me || state.status === "waiting" ? name : `${name} (${mark})`;
}

/** Whether the opponent has come to an arranged game, and the reader has not. @param {State} state @param {Mark} me */
export const isWaitedFor = (state, me) =>
  Boolean(state.turn && state.players[OTHER[me]]?.online) && state.awaited.includes(me);

/** The room's heading. @param {State} state @param {Me} me */
export function status(state, me) {
  const { turn, result } = state;
  const mark = turn ?? result?.winner ?? (state.players.X ? "X" : "O");
  const name = nameOf(state, mark, me);
  const [first, second] = awaited(state, me).map((each) => nameOf(state, each, me));
  if (second) return t("Waiting for {first} and {second}", { first, second });
  if (first) return t("Waiting for {name}", { name: first });
  if (me && isWaitedFor(state, me)) return t("{name} is waiting for you", { name: nameOf(state, OTHER[me], me) });
  if (turn) return mark === me ? t("Your turn") : me ? t("{name}'s turn", { name }) : t("{name} to move", { name });
  if (result) return !result.winner ? t("Draw") : mark === me ? t("You win!") : t("{name} wins", { name });
  if (!me && state.players[mark]?.name === NAMELESS && !state.public) return t("You are invited to play");
  if (!me) return t("{name} is waiting for an opponent", { name });
  return state.quick ? t("Looking for an opponent…") : t("Waiting for an opponent");
}

/** Why the game ended, if the board does not show it. @param {State} state @param {Me} me */
export function cause(state, me) {
  if (!state.result) return null;
  const loser = OTHER[state.result.winner ?? "X"];
  const [name, isMe] = [nameOf(state, loser, me), loser === me];
  /** @type {Record<string, string>} */
  const causes = {
    resignation: isMe ? t("You resigned.") : t("{name} resigned.", { name }),
    timeout: isMe ? t("You ran out of time.") : t("{name} ran out of time.", { name }),
    abandoned: isMe ? t("You were away for too long.") : t("{name} was away for too long.", { name }),
    ...(state.match && state.players[loser]?.left && { abandoned: t("{name} left.", { name }) }),
    agreement: t("Both players agreed to a draw."),
    round_ended: t("The host ended the round."),
  };
  return causes[state.match?.cause ?? state.result.reason] ?? null;
}

/** @param {State} state @param {Me} me */
export function offer(state, me) {
  const mark = state.draw_offer ?? state.rematch_offer;
  if (!mark) return null;
  const name = nameOf(state, mark, me);
  if (state.draw_offer) return mark === me ? t("You offered a draw.") : t("{name} offers a draw.", { name });
  const offered = mark === me ? t("You offered a rematch.") : t("{name} offers a rematch.", { name });
  return state.rematch_terms ? sentences(offered, terms(state.rematch_terms)) : offered;
}

/** @param {Terms} terms */
function terms({ clock, sharp }) {
  // Translators: "It" is the rematch that is on offer.
  if (!clock) return sharp ? t("It has tricky starts, and no clock.") : t("It has an empty board, and no clock.");
  const blanks = { clock: timeControl(clock) };
  // Translators: "It" is the rematch that is on offer, and {clock} is like "1 min + 2 s a move".
  if (sharp) return t("It has tricky starts, and a clock of {clock}.", blanks);
  return t("It has an empty board, and a clock of {clock}.", blanks);
}

/** Whether nobody loses this game just by being away. @param {State} state */
export const isPatient = ({ patient, time_control, deadlines }) => patient && !time_control && !deadlines.length;

/** @param {State} state @param {Me} me */
export function away(state, me) {
  if (awaited(state, me).length) return state.turn === me ? t("You can make your move while you wait.") : null;
  const mark = MARKS.find((each) => each !== me && !state.players[each]?.online && !state.players[each]?.bot);
  return state.turn && mark && isPatient(state)
    ? t("{name} is away. The game will wait.", { name: nameOf(state, mark, me) })
    : null;
}

/** When the one who stayed can claim the win or the seat. @param {State} state @param {Me} me @param {number} now */
export function claimToCome(state, me, now) {
  if (!me || state.awaited.length || !away(state, me)) return null;
  if (!state.claim_at) return state.turn === me && t("If they stay away after your move, you can claim the win.");
  const time = seconds(state.claim_at - now);
  if (state.claim_at <= now) return null;
  return isUntouched(state)
    ? t("You can free the seat in {time}.", { time })
    : t("You can claim the win in {time}.", { time });
}

/** Every deadline that can fall, and the time for a move among them. @param {State} state @returns {Deadline[]} */
export function deadlines({ deadlines: all, turn, move_due: at, players, match }) {
  if (!turn || !at) return all;
  if (match) return [...all, { mark: turn, kind: "untimed_move", at }];
  return players[OTHER[turn]]?.online ? [...all, { mark: turn, kind: "move", at }] : all;
}

/**
 * Whether to speak of a deadline. A tournament with no clock is for young children, so it does only near the end.
 * @param {Deadline} deadline @param {number} now
 */
const isWorthSaying = ({ kind, at }, now) => kind !== "untimed_move" || at - now <= 30_000;

/** @param {State} state @param {Deadline} deadline @param {Me} me @param {number} now */
export function countdown(state, { mark, kind, at }, me, now) {
  const [name, time, isMe] = [nameOf(state, mark, me), seconds(at - now), mark === me];
  /** @type {Record<string, string>} */
  const byKind = {
    first_move: isMe
      ? t("You have {time} to make your first move.", { time })
      : t("{name} has {time} to make a first move.", { name, time }),
    untimed_move: isMe
      ? t("Time to choose a square. You have {time}.", { time })
      : t("{name} has {time} to choose a square.", { name, time }),
    seat_freed: isMe
      ? t("You lose the seat in {time}.", { time })
      : t("{name} is offline. The seat is freed in {time}.", { name, time }),
    abandoned: isMe
      ? t("Come back within {time}, or you lose.", { time })
      : t("{name} is offline, and will lose in {time}.", { name, time }),
  };
  return (
    byKind[kind] ?? (isMe ? t("You have {time} to move.", { time }) : t("{name} has {time} to move.", { name, time }))
  );
}

/** The countdown to each side's nearest deadline. @param {State} state @param {Me} me @param {number} now */
export function countdowns(state, me, now) {
  if (state.match?.next_game_at)
    return t("Game 2 starts in {time}.", { time: seconds(state.match.next_game_at - now) });
  const soonest = deadlines(state)
    .filter((each) => isWorthSaying(each, now))
    .sort((a, b) => a.at - b.at);
  const firsts = MARKS.flatMap((mark) => soonest.find((each) => each.mark === mark) ?? []);
  return sentences(...firsts.map((each) => countdown(state, each, me, now)));
}

/** @param {State} before @param {State} after @param {Mark} mark @param {Me} me */
function aboutPlayer(before, after, mark, me) {
  const [was, now, isMe] = [before.players[mark], after.players[mark], mark === me];
  const [oldName, name] = [nameOf(before, mark, me), nameOf(after, mark, me)];
  if (!now) return was ? [t("{name} left.", { name: oldName })] : [];
  if (!was) return [isMe ? t("You joined.") : t("{name} joined.", { name })];
  const isCounted =
    away(after, me) || after.awaited.includes(mark) || after.deadlines.some((each) => each.mark === mark);
  const isFirstSight = before.awaited.includes(mark) || (after.match && after.moves.length === after.given);
  const wentOffline = was.online && !now.online && !now.left && !isCounted && !(after.match && after.result);
  const drawDeclined = was.can_offer_draw && !now.can_offer_draw;
  const rematchDeclined = now.rematch_after && now.rematch_after !== was.rematch_after;
  if (isMe)
    return [
      drawDeclined && t("Your draw offer was declined."),
      rematchDeclined && t("Your rematch offer was declined."),
    ];
  return [
    // In a tournament only the host changes a name, and then to be rid of it.
    was.name !== now.name &&
      !after.match &&
      t("{old} is now called {name}.", { old: oldName, name: nameInText(now.name) }),
    now.left && !was.left && t("{name} left the room.", { name }),
    now.online && !was.online && (isFirstSight ? t("{name} is here.", { name }) : t("{name} is back.", { name })),
    wentOffline && t("{name} is offline.", { name }),
    drawDeclined && !after.result && t("{name}'s draw offer was declined.", { name }),
    rematchDeclined && t("{name}'s rematch offer was declined.", { name }),
  ];
}

/**
 * What happened between two states of a room that the board and the heading do not show.
 * @param {State} before @param {State} after @param {Me} me
 */
export function notes(before, after, me) {
  if (before.game === after.game) return MARKS.flatMap((mark) => aboutPlayer(before, after, mark, me)).filter(Boolean);
  if (after.result) return [];
  return [sentences(t("Game {number} begins.", { number: after.game }), ownMark(me))];
}

/** @param {Me} me */
export const ownMark = (me) => me && t("You are {mark}.", { mark: me });

/** A heading, ended so that a screen reader pauses after it. @param {string} heading */
export const spokenHeading = (heading) =>
  // Translators: a heading as it is read out. Only the full stop is to be translated.
  /[…\p{Sentence_Terminal}]$/u.test(heading) ? heading : t("{heading}.", { heading });

/**
 * All that a screen reader should read out of a change, each thing once.
 * @param {State} before @param {State} after @param {Me} me @param {number} now
 */
export function spoken(before, after, me, now) {
  const seen = before.game === after.game ? before.moves.length : after.given;
  const moves = after.moves.slice(seen).map((cell, index) => {
    const mark = MARKS[(seen + index) % 2];
    return mark === me
      ? t("You played {cell}.", { cell })
      : t("{name} played {cell}.", { name: nameOf(after, mark, me), cell });
  });
  const hasCome = before.awaited.length > after.awaited.length;
  const hasMovedOn = moves.length > 0 || hasCome || before.status !== after.status || before.game !== after.game;
  const fresh = deadlines(after).filter(
    ({ mark, at }) => !deadlines(before).some((each) => each.mark === mark && each.at === at),
  );
  return sentences(
    ...notes(before, after, me),
    ...moves,
    offer(after, me) !== offer(before, me) && offer(after, me),
    away(after, me) !== away(before, me) && away(after, me),
    hasMovedOn && cause(after, me),
    hasMovedOn && spokenHeading(status(after, me)),
    ...fresh.filter((each) => isWorthSaying(each, now)).map((deadline) => countdown(after, deadline, me, now)),
  );
}

/**
 * Why a tap on a cell does nothing, as far as the state alone shows.
 * @param {State} state @param {Me} me @param {boolean} isTaken
 */
export function whyNoMove(state, me, isTaken) {
  if (!me) return t("You are watching this game.");
  if (!state.turn) return state.result ? t("The game is over.") : t("The game starts when an opponent joins.");
  if (state.turn !== me) return t("It is not your turn yet.");
  return isTaken ? t("That square is taken. Choose an empty one.") : null;
}

/** Why the offer that fits the moment cannot be made. @param {State} state @param {Me} me @param {number} now */
export function whyNoOffer(state, me, now) {
  const player = me && state.players[me];
  if (!me || !player || state.draw_offer || state.players[OTHER[me]]?.left) return null;
  if (state.turn && !player.can_offer_draw) return t("Make a move before you offer another draw.");
  const wait = (player.rematch_after ?? 0) - now;
  return state.result && wait > 0
    ? t("After a declined rematch, you can ask again in {time}.", { time: seconds(wait) })
    : null;
}

// On a good link the answer comes sooner, and the words would only flicker.
const SLOW_MS = 600;
/** The words for each slow request. A move says so in its cell, and a name in its dialog. @type {Record<string, string>} */
const UNDER_WAY = {
  resign: t("Resigning…"),
  offer_draw: t("Offering a draw…"),
  accept_draw: t("Accepting the draw…"),
  decline_draw: t("Declining the draw…"),
  rematch: t("Asking for a rematch…"),
  decline_rematch: t("Declining the rematch…"),
  // Translators: a claim to the win, when the opponent has been away for too long.
  claim: t("Making your claim…"),
  add_bot: t("Adding the bot…"),
  leave: t("Leaving the room…"),
};

/** @param {PendingRequest[]} waiting */
export function underWay(waiting) {
  const slow = waiting.filter(({ askedAt }) => Date.now() - askedAt > SLOW_MS);
  return sentences(...slow.flatMap(({ request }) => UNDER_WAY[request.type] ?? []));
}

/** Why no move is taken while these requests wait. @param {PendingRequest[]} waiting @param {string} cell */
export function endsTheGame(waiting, cell) {
  const types = waiting.map(({ request }) => request.type);
  if (types.includes("resign")) return t("Your move {cell} was not played, as you are resigning.", { cell });
  return types.includes("accept_draw")
    ? t("Your move {cell} was not played, as you are accepting the draw.", { cell })
    : null;
}

/** @param {State} state */
export const namesIn = ({ players }) => String([players.X?.name, players.O?.name].sort());
