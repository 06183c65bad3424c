// What the page lets a player do just now. The server has the last word.
import { OTHER } from "../net/notation.js";

/** Whether the room has had no move, so that a seat can be given up at no cost, and pass on. @param {State} state */
export const isUntouched = ({ game, moves, given, arranged }) => !arranged && game === 1 && moves.length === given;

/** The others whom an arranged game has yet to see. @param {State} state @param {Me} me */
export const awaited = (state, me) => (state.turn ? state.awaited.filter((mark) => mark !== me) : []);

/**
 * The types of the requests that have a control which is in sight and enabled. `new_terms` is a rematch on
 * terms of one's own.
 * @param {State} state @param {Me} me @param {number} serviceTime
 */
export function allowed(state, me, serviceTime) {
  const player = me && state.players[me];
  if (!me || !player) return [];
  const [waiting, playing, finished] = ["waiting", "playing", "finished"].map((status) => state.status === status);
  const opponent = state.players[OTHER[me]];
  const [drawOffered, rematchOffered] = [state.draw_offer === OTHER[me], state.rematch_offer === OTHER[me]];
  // A tournament decides the names, the games and when the room is left.
  const isFree = !state.match;
  const mayAskAgain = serviceTime >= (player.rematch_after ?? 0);
  const choices = {
    add_bot: waiting,
    move: state.turn === me,
    offer_draw: playing && !state.draw_offer && player.can_offer_draw,
    accept_draw: drawOffered,
    decline_draw: drawOffered,
    resign: playing,
    claim: !opponent?.online && serviceTime >= (state.claim_at ?? Infinity),
    rematch: rematchOffered || (isFree && finished && !state.rematch_offer && !opponent?.left && mayAskAgain),
    new_terms: isFree && !state.quick && finished && !opponent?.left && mayAskAgain,
    decline_rematch: rematchOffered,
    rename: isFree && !state.arranged,
    react: isFree,
    leave: isFree && (!playing || state.awaited.length > 0 || (isUntouched(state) && !opponent?.bot)),
  };
  return Object.entries(choices).flatMap(([type, isAllowed]) => (isAllowed ? [type] : []));
}

/**
 * The game that takes the place of a rematch, or null. A rematch swaps the marks, but one who took a position on
 * against a bot wants that position again, which takes a new room.
 * @param {State | null} state @param {Me} me @returns {Parameters<PlayFrom> | null}
 */
export function anotherTry(state, me) {
  const bot = me && state?.players[OTHER[me]]?.bot;
  if (!bot || state.match || state.sharp || !state.given || me !== "XO"[state.given % 2]) return null;
  return [{ moves: state.moves.slice(0, state.given), first: "X" }, bot];
}
