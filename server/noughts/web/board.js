// The board: nine real buttons that are never replaced, so focus stays where it was. It knows no rules.
import { byId, element, fromTemplate, part, setText } from "./dom.js";

const CELLS = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"];
export const EMPTY = ".........";

const CENTRE = 4;
/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
/** @type {Record<string, string>} */
const SPOKEN = { last: "last move", line: "winning line" };
/** @param {number} index */
const within = (index) => Math.min(2, Math.max(0, index));

/** @param {string} text @param {string} cell */
export const heldAt = (text, cell) => text[CELLS.indexOf(cell)];

/** @param {string} text @param {string} cell @param {string} mark */
export const withMark = (text, cell, mark) => CELLS.map((each, index) => (each === cell ? mark : text[index])).join("");

export class Board {
  #buttons;

  /** @param {HTMLElement} container @param {(cell: string, button: HTMLElement) => void} onChoose */
  constructor(container, onChoose) {
    container.className = "board";
    container.setAttribute("role", "group");
    container.setAttribute("aria-label", "Board");
    this.#buttons = CELLS.map((cell, index) => {
      const button = /** @type {HTMLElement} */ (fromTemplate("cell").firstElementChild);
      button.dataset.cell = cell;
      button.addEventListener("click", () => onChoose(cell, button));
      button.addEventListener("keydown", (event) => this.#step(index, event));
      return container.appendChild(button);
    });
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

  /**
   * `tags` puts a word under a cell, `labels` are an analysis's cells, and `inert` tells that nothing can be played.
   * @param {{text: string, tags?: Record<string, string>, lines?: string[][], labels?: Record<string, Label>, inert?: boolean}} picture
   */
  show({ text, tags = {}, lines = [], labels = {}, inert = false }) {
    CELLS.forEach((cell, index) => {
      const button = this.#buttons[index];
      const [held, label] = [text[index], labels[cell]];
      const won = lines.flat().includes(cell);
      const tag = won ? "line" : (tags[cell] ?? (label?.best ? "best" : ""));
      const name = [cell, held === "." ? "empty" : held, label?.label, SPOKEN[tag] ?? tag].filter(Boolean).join(", ");
      if (button.getAttribute("aria-label") !== name) button.setAttribute("aria-label", name);
      button.setAttribute("aria-disabled", String(inert));
      button.dataset.held = held;
      button.classList.toggle("won", won);
      button.classList.toggle("marked", cell in tags);
      button.classList.toggle("best", Boolean(label?.best));
      button.dataset.tag = won ? "" : tag;
      setText(part(button, "label"), label?.label ?? "");
      part(button, "label").className = `label ${label?.outcome ?? ""}`;
    });
  }
}

/** Fills a list with an analysis's cells, best first, each with its explanation. @param {HTMLElement} list @param {Record<string, Label>} labels */
export function listLabels(list, labels) {
  const items = Object.entries(labels).map(([cell, { label, outcome, best, why }]) =>
    element("li", "", element("strong", outcome, `${cell}: ${label}${best ? " (best)" : ""}`), why),
  );
  list.replaceChildren(...items);
}
