// The two marks, and which of them a seat holds.

/** @type {Mark[]} */
export const MARKS = ["X", "O"];
/** @type {Record<Mark, Mark>} */
export const OTHER = { X: "O", O: "X" };

/** @param {State} state @param {number} seat */
export const markOf = (state, seat) => MARKS.find((mark) => state.players[mark]?.seat === seat) ?? null;
