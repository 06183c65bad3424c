// Draws what the server's words say, on a square of 300. Each kind of thing has its own shape, so none rests on colour:
// a win is a solid stroke, a threat is dashed and ends in a star, and a move to come is a small mark with its number.
import { CELLS, heldAt } from "./cells.js";
import { svg } from "./icons.js";

const STAR = "M0-20 5.9-8.1 19-6.2 9.5 3.1 11.8 16.2 0 10-11.8 16.2-9.5 3.1-19-6.2-5.9-8.1z";
const OVERHANG = 0.14;

/** @param {string} cell */
const centre = (cell) => [(CELLS.indexOf(cell) % 3) * 100 + 50, Math.floor(CELLS.indexOf(cell) / 3) * 100 + 50];

/** @param {string} mark @param {number} size */
const glyph = (mark, size) =>
  mark === "X"
    ? svg("path", { d: `M${-size} ${-size}L${size} ${size}M${size} ${-size}L${-size} ${size}` })
    : svg("circle", { r: size * 1.1 });

/** @param {Spot} spot @param {string} kind @param {number} shift @param {Element[]} shapes */
function at({ cell, mark }, kind, shift, ...shapes) {
  const [x, y] = centre(cell);
  return svg(
    "g",
    { class: kind, "data-mark": mark, "data-at": cell, transform: `translate(${x + shift} ${y - shift})` },
    ...shapes,
  );
}

/** @param {Stroke} stroke */
function line({ line: cells, mark, role }) {
  const [[x1, y1], [x2, y2]] = [centre(cells[0]), centre(cells[2])];
  const [dx, dy] = [(x2 - x1) * OVERHANG, (y2 - y1) * OVERHANG];
  const d = `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}`;
  return svg("path", { class: `stroke ${role}`, "data-mark": mark, "data-line": cells.join("-"), d, pathLength: 100 });
}

/** `choices` are moves of which any one would do. @typedef {Partial<Sketch> & {choices?: Spot[]}} Drawing */

/** @param {Drawing} sketch @param {string} text The board under it. */
export function shapes({ lines = [], moves = [], targets = [], choices = [] }, text) {
  /** What falls on a cell that has a mark goes in its corner. @param {Spot} spot */
  const shift = ({ cell }) => (heldAt(text, cell) === "." ? 0 : 26);
  /** @param {number} index */
  const number = (index) => (moves.length > 1 ? [svg("text", { x: 15, y: -13 }, String(index + 1))] : []);
  return [
    ...lines.map(line),
    ...moves.map((spot, index) =>
      at(
        spot,
        "ghost",
        shift(spot),
        svg("rect", { class: "halo", x: -21, y: -21, width: 42, height: 42, rx: 9 }),
        glyph(spot.mark, 12),
        ...number(index),
      ),
    ),
    ...choices.map((spot) =>
      at(spot, "choice", 0, svg("rect", { x: -40, y: -40, width: 80, height: 80, rx: 16 }), glyph(spot.mark, 17)),
    ),
    ...targets.map((spot) => at(spot, "target", shift(spot), svg("path", { d: STAR }))),
  ];
}

/** @param {Result | null | undefined} result @returns {Partial<Sketch>} */
export const winningStrokes = (result) => ({
  lines: (result?.lines ?? []).map((cells) => ({ line: cells, mark: result?.winner ?? "X", role: "win" })),
});

/** A label's sketch, with the move that it is about. @param {string} cell @param {Mark} mark @param {Sketch} sketch */
export const withMove = (cell, mark, sketch) =>
  sketch.instead ? sketch : { ...sketch, moves: [{ cell, mark }, ...sketch.moves] };

/** A whole board, small, beside words that say the same. @param {string} text @param {Drawing} sketch */
export function thumbnail(text, sketch) {
  const marks = CELLS.filter((cell) => heldAt(text, cell) !== ".").map((cell) => {
    const mark = /** @type {Mark} */ (heldAt(text, cell));
    return at({ cell, mark }, "held", 0, glyph(mark, 22));
  });
  const grid = svg("path", { class: "grid", d: "M100 12V288M200 12V288M12 100H288M12 200H288" });
  return svg(
    "svg",
    { class: "sketch thumbnail", viewBox: "0 0 300 300", "aria-hidden": "true" },
    grid,
    ...marks,
    ...shapes(sketch, text),
  );
}
