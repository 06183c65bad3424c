// The board: nine real buttons that are never replaced, so focus stays where it was. It knows no rules.
import { t } from "../language.js";
import { CELLS, EMPTY } from "../net/notation.js";
import { byId, fromTemplate, part, setText } from "./dom.js";
import { svg } from "./icons.js";
import { boardSvg, shapes, winningStrokes } from "./sketch.js";

/**
 * @typedef {object} Picture
 * @property {string} text
 * @property {Record<string, string>} [tags] A key of `TAGS`, for a cell.
 * @property {Result | null} [result]
 * @property {Record<string, Label>} [labels]
 * @property {Partial<Sketch>} [sketch]
 * @property {boolean} [inert] Nothing can be played.
 * @property {boolean} [coordinates] Each cell shows its name, for words that refer to cells.
 * @property {() => void} [onTap] All that a tap does, on a picture that is not of the real board.
 */

const CENTRE = 4;
const GRID = "M100 8V292M200 8V292M8 100H292M8 200H292";
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
/** @type {Record<string, string>} */
const TAGS = {
  // Translators: read out after a cell's name and mark, as in "b2, X, last move".
  last: t("last move"),
  // Translators: read out for a cell that is one of the three that won.
  line: t("winning line"),
  // Translators: read out for a cell that is a best move.
  best: t("best"),
  // Translators: shown in a cell while the move is on its way to the server. At most 12 letters.
  sending: t("sending"),
  // Translators: shown in a cell that is chosen as part of an answer. At most 12 letters.
  picked: t("picked"),
  // Translators: shown in a cell while the answer is being checked. At most 12 letters.
  checking: t("checking"),
  // Translators: read out for a cell in which a bad move was played.
  mistake: t("mistake"),
  // Translators: read out for a mark that the coach shows, but that was never played.
  imagined: t("imagined"),
  "imagined last move": t("imagined last move"),
};
const ONLY_SPOKEN = ["last", "line"];
// Translators: read out for a cell with no mark, as in "a1, empty".
const NO_MARK = t("empty");
/** @param {number} index */
const within = (index) => Math.min(2, Math.max(0, index));

export class Board {
  #buttons;
  #overlay = boardSvg("sketch");
  #sketched = "";
  /** @type {Picture["onTap"]} */
  #onTap;

  /** Fills `#board`. @param {(cell: string, button: HTMLElement) => void} onChoose */
  constructor(onChoose = () => {}) {
    const container = byId("board");
    container.className = "board";
    container.dir = "ltr";
    container.setAttribute("role", "group");
    container.setAttribute("aria-label", t("Board"));
    this.#buttons = CELLS.map((cell, index) => {
      const button = /** @type {HTMLElement} */ (fromTemplate("cell").firstElementChild);
      button.dataset.cell = cell;
      button.addEventListener("click", () => (this.#onTap ?? onChoose)(cell, button));
      button.addEventListener("keydown", (event) => this.#step(index, event));
      return container.appendChild(button);
    });
    container.append(boardSvg("grid", svg("path", { d: GRID })), this.#overlay);
    // The heading holds the focus when a game starts, and an arrow key should lead from it to the board.
    byId("status").addEventListener("keydown", (event) => STEPS[event.key] && this.#step(CENTRE, event, [0, 0]));
    this.show({ text: EMPTY });
  }

  /** @param {number} index @param {KeyboardEvent} event */
  #step(index, event, step = STEPS[event.key]) {
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#buttons[within(Math.floor(index / 3) + step[0]) * 3 + within((index % 3) + step[1])].focus();
  }

  /** @param {Picture} picture */
  show({ text, tags = {}, result, labels = {}, sketch, inert = false, coordinates = true, onTap }) {
    sketch ??= winningStrokes(result);
    this.#onTap = onTap;
    this.#overlay.parentElement?.classList.toggle("with-coordinates", coordinates);
    CELLS.forEach((cell, index) => {
      const [button, held, label] = [this.#buttons[index], text[index], labels[cell]];
      const tag = result?.lines.flat().includes(cell) ? "line" : (tags[cell] ?? (label?.best ? "best" : ""));
      const name = [cell, held === "." ? NO_MARK : held, label?.label, TAGS[tag]].filter(Boolean).join(", ");
      if (button.getAttribute("aria-label") !== name) button.setAttribute("aria-label", name);
      button.setAttribute("aria-disabled", String(inert));
      button.dataset.held = held;
      button.dataset.tag = tag;
      setText(part(button, "label"), label?.label ?? (tag && !ONLY_SPOKEN.includes(tag) ? TAGS[tag] : ""));
      part(button, "label").className = `label ${label?.outcome ?? ""}`;
    });
    // Only a change is drawn, so that no stroke is animated twice.
    const sketched = JSON.stringify([sketch, text]);
    if (sketched !== this.#sketched) this.#overlay.replaceChildren(...shapes(sketch));
    this.#sketched = sketched;
  }
}
