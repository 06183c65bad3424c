// Marks and boards as the server writes them. A board is nine characters, top row first.

/** @type {Mark[]} */
export const MARKS = ["X", "O"];
/** @type {Record<Mark, Mark>} */
export const OTHER = { X: "O", O: "X" };

/** @param {State} state @param {number} seat */
export const markOf = (state, seat) => MARKS.find((mark) => state.players[mark]?.seat === seat) ?? null;

/** Whether a room is a quick match that is waiting for a stranger. @param {State} state */
export const isSeek = ({ quick, status }) => quick && status === "waiting";

/** The player in a room that is waiting for a second. @param {State} state */
export const lonePlayer = ({ players }) => players.X ?? players.O;

export const CELLS = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"];
export const EMPTY = ".........";

/** @param {string} text @param {string} cell */
export const heldAt = (text, cell) => text[CELLS.indexOf(cell)];

/** @param {string} text @param {string} cell @param {string} mark */
export const withMark = (text, cell, mark) => CELLS.map((each, index) => (each === cell ? mark : text[index])).join("");

/** The board after these moves, with the first mark named. @param {string[]} moves @param {Mark} first */
export const afterMoves = (moves, first = "X") =>
  moves.reduce((text, cell, ply) => withMark(text, cell, (first === "X" ? "XO" : "OX")[ply % 2]), EMPTY);

/** The mark that goes on next, by the count alone. @param {string} text @param {Mark} first */
export const dueOn = (text, first) =>
  text.split(first).length <= text.split(OTHER[first]).length ? first : OTHER[first];
