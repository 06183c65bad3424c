// Work for the coach, varied so that a cache of replies cannot stand in for doing it.
import { DRAW } from "./game.js";

const shuffled = (cells) =>
  cells.map((cell) => [Math.random(), cell]).sort(([a], [b]) => a - b).map(([, cell]) => cell);

/** A drawn board has no line, so each side's cells make a legal game in any order. */
function someGame() {
  const sides = [0, 1].map((side) => shuffled(DRAW.filter((_, index) => index % 2 === side)));
  return DRAW.map((_, index) => sides[index % 2].pop());
}

export const someReview = () => ({ type: "review", moves: someGame() });

export const someAnalysis = () => ({ type: "analyze", moves: someGame().slice(0, 2) });
