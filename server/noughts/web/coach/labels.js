// An analysis on show: its labels on the board, and a list that explains and draws each cell.
import { withMark } from "../ui/cells.js";
import { element } from "../ui/dom.js";
import { thumbnail, winningStrokes, withMove } from "../ui/sketch.js";

/**
 * Beside the labels, the board has room only for a reason that is one move deep.
 * @param {AnalysisFrame} analysis @returns {Partial<Sketch>}
 */
export function bestSketch({ cells, turn, result }) {
  const best = Object.values(cells).filter((label) => label.best);
  if (!turn || best[0].sketch.moves.length || (best.length > 1 && best[0].outcome !== "win"))
    return winningStrokes(result);
  const { lines, targets } = best[0].sketch;
  // The move is still to be played, so a line that it wins or blocks is as yet a threat.
  return { lines: lines.map((line) => ({ ...line, role: line.role === "open" ? "open" : "threat" })), targets };
}

/** @type {WeakMap<HTMLElement, AnalysisFrame | null>} */
const listed = new WeakMap();

/**
 * Best first. Pointing at a row draws it on the board.
 * @param {HTMLElement} list
 * @param {import("../ui/board.js").Board} board
 * @param {AnalysisFrame | null} analysis
 */
export function listLabels(list, board, analysis) {
  if (listed.get(list) === analysis) return;
  listed.set(list, analysis);
  if (!analysis?.turn) return list.replaceChildren();
  const { turn, board: text } = analysis;
  const rows = Object.entries(analysis.cells).map(([cell, { label, outcome, best, why, sketch }]) => {
    const drawn = withMove(cell, turn, sketch);
    const words = element(
      "span",
      "",
      element("strong", outcome, `${cell}: ${label}${best ? " (best)" : ""}`),
      " ",
      why,
    );
    const row = element("li", "", thumbnail(sketch.instead ? withMark(text, cell, turn) : text, drawn), words);
    row.addEventListener("pointerenter", () => board.draw(drawn, text));
    row.addEventListener(
      "pointerleave",
      ({ pointerType }) => pointerType === "mouse" && board.draw(bestSketch(analysis), text),
    );
    return row;
  });
  list.replaceChildren(...rows);
}
