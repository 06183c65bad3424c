// "Try again from here": a game against the perfect bot, from a position in a review.
import { prefer } from "../saved/preferences.js";

/** @param {PlayFrom} playFrom @param {{moves: string[], first: Mark}} start */
export function tryAgain(playFrom, start) {
  // Hints would give the answer away.
  prefer({ hints: false });
  return playFrom(start, "perfect");
}
