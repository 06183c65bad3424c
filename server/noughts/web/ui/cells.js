// A board as the server writes it: nine characters, top row first.

export const CELLS = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"];
export const EMPTY = ".........";

/** @param {string} text @param {string} cell */
export const heldAt = (text, cell) => text[CELLS.indexOf(cell)];

/** @param {string} text @param {string} cell @param {string} mark */
export const withMark = (text, cell, mark) => CELLS.map((each, index) => (each === cell ? mark : text[index])).join("");

/** The board after these moves, with the first mark named. @param {string[]} moves @param {Mark} first */
export const afterMoves = (moves, first = "X") =>
  moves.reduce((text, cell, ply) => withMark(text, cell, (first === "X" ? "XO" : "OX")[ply % 2]), EMPTY);

/** Whose mark goes on next, by the count alone. @param {string} text @param {Mark} first @returns {Mark} */
export function dueOn(text, first) {
  const second = first === "X" ? "O" : "X";
  return text.split(first).length <= text.split(second).length ? first : second;
}
