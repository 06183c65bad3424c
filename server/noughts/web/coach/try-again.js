// "Try again from here": a game against the perfect bot, from a position in a review.

import { OTHER } from "../net/notation.js";
import { prefer } from "../saved/preferences.js";

/** @param {PlayFrom} playFrom @param {{moves: string[], first: Mark}} start */
export function tryAgain(playFrom, start) {
  // Hints would give the answer away.
  prefer({ hints: false });
  return playFrom(start, "perfect");
}

/**
 * A room's rematch swaps the marks. But one who took a position on against a bot wants that position again, which
 * takes a new room. Null for any other game.
 * @param {State | null} state @param {Me} me
 * @returns {Parameters<PlayFrom> | null}
 */
export function anotherTry(state, me) {
  const bot = me && state?.players[OTHER[me]]?.bot;
  if (!bot || state.match || state.sharp || !state.given || me !== "XO"[state.given % 2]) return null;
  return [{ moves: state.moves.slice(0, state.given), first: "X" }, bot];
}
