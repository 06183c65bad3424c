// Draws what the server's words say, on a square of 300. Each kind of thing has its own shape, so none rests on colour:
// a win is a solid stroke, a threat is dashed and ends in a star, and a line that has been blocked is dotted.
import { CELLS, heldAt } from "../net/notation.js";
import { svg } from "./icons.js";

const STAR = "M0-20 5.9-8.1 19-6.2 9.5 3.1 11.8 16.2 0 10-11.8 16.2-9.5 3.1-19-6.2-5.9-8.1z";
const OVERHANG = 0.14;

/** @param {string} cell */
const centre = (cell) => [(CELLS.indexOf(cell) % 3) * 100 + 50, Math.floor(CELLS.indexOf(cell) / 3) * 100 + 50];

/** An SVG element for a drawing of a board. @param {string} className @param {Element[]} drawn */
export const boardSvg = (className, ...drawn) =>
  svg("svg", { class: className, viewBox: "0 0 300 300", "aria-hidden": "true" }, ...drawn);

/** @param {string} mark */
const glyph = (mark) => (mark === "X" ? svg("path", { d: "M-22-22 22 22M22-22-22 22" }) : svg("circle", { r: 24 }));

/** @param {Spot} spot @param {string} kind @param {Element} shape */
function at({ cell, mark }, kind, shape) {
  const [x, y] = centre(cell);
  return svg("g", { class: kind, "data-mark": mark, "data-at": cell, transform: `translate(${x} ${y})` }, shape);
}

/** @param {Stroke} stroke */
function line({ line: cells, mark, role }) {
  const [[x1, y1], [x2, y2]] = [centre(cells[0]), centre(cells[2])];
  const [dx, dy] = [(x2 - x1) * OVERHANG, (y2 - y1) * OVERHANG];
  const d = `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}`;
  return svg("path", { class: `stroke ${role}`, "data-mark": mark, "data-line": cells.join("-"), d, pathLength: 100 });
}

/** @param {Partial<Sketch>} sketch */
export const shapes = ({ lines = [], targets = [] }) => [
  ...lines.map(line),
  ...targets.map((spot) => at(spot, "target", svg("path", { d: STAR }))),
];

/** @param {Result | null | undefined} result @returns {Partial<Sketch>} */
export const winningStrokes = (result) => ({
  lines: (result?.lines ?? []).map((cells) => ({ line: cells, mark: result?.winner ?? "X", role: "win" })),
});

/** A whole board, small, beside words that say the same. @param {string} text @param {Partial<Sketch>} sketch */
export function thumbnail(text, sketch) {
  const marks = CELLS.filter((cell) => heldAt(text, cell) !== ".").map((cell) => {
    const mark = /** @type {Mark} */ (heldAt(text, cell));
    return at({ cell, mark }, "held", glyph(mark));
  });
  const grid = svg("path", { class: "grid", d: "M100 12V288M200 12V288M12 100H288M12 200H288" });
  return boardSvg("sketch thumbnail", grid, ...marks, ...shapes(sketch));
}
