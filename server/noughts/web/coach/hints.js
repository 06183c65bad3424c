// An analysis on show: its labels and threats on the board, and a button for each empty cell that explains its label.

import { t } from "../language.js";
import { element, fromTemplate, keepingFocus, part, setText } from "../ui/dom.js";
import { Ideas, IMAGINED } from "./ideas.js";

/** @type {Record<string, import("./ideas.js").Story["tone"]>} */
const TONES = { win: "right", loss: "wrong" };

export class Hints {
  /** @type {AnalysisFrame | null} */
  #analysis = null;
  /** The board as it really is. @type {Picture} */
  #picture = { text: "" };
  #heading = "";
  /** The button of the cell that is being explained. @type {HTMLElement | null} */
  #asked = null;
  #container;
  #board;
  #ideas;

  /** @param {HTMLElement} container @param {Board} board */
  constructor(container, board) {
    this.#container = container;
    this.#board = board;
    container.replaceChildren(fromTemplate("hints"));
    const leave = () => {
      this.#asked?.focus({ preventScroll: true });
      this.#ask(null);
      return true;
    };
    this.#ideas = new Ideas(part(container, "ideas"), () => this.#draw(), leave);
  }

  /**
   * Draws the board and its heading, with hints if there is an analysis of it.
   * @param {Picture} picture @param {AnalysisFrame | null} analysis @param {string} heading
   */
  show(picture, analysis, heading) {
    this.#picture = picture;
    this.#heading = heading;
    this.#container.hidden = !analysis?.turn;
    if (analysis !== this.#analysis) {
      this.#analysis = analysis;
      const buttons = Object.entries(analysis?.cells ?? {}).map(([cell, label]) => this.#button(cell, label));
      keepingFocus(() => {
        part(this.#container, "chips").replaceChildren(...buttons);
        this.#ask(null);
      });
    }
    this.#draw();
  }

  /** @param {string} cell @param {Label} label */
  #button(cell, { label, outcome, ideas }) {
    const button = Object.assign(element("button", outcome, cell), { type: "button", translate: false });
    // Translators: asks why a move in this cell wins, draws or loses.
    button.setAttribute("aria-label", t("Why {cell}?", { cell }));
    button.addEventListener("click", () => {
      if (this.#asked === button) return this.#ask(null);
      this.#ask(button);
      this.#ideas.tell({ ideas, title: label, tone: TONES[outcome] ?? "plain" });
      scrollTo(0, 0);
      part(this.#container, "ideas").scrollIntoView({ block: "nearest" });
    });
    return button;
  }

  /** @param {HTMLElement | null} asked */
  #ask(asked) {
    this.#asked = asked;
    for (const button of part(this.#container, "chips").children)
      button.setAttribute("aria-pressed", String(button === asked));
    part(this.#container, "ideas").hidden = !asked;
    if (!asked) this.#draw();
  }

  #draw() {
    const analysis = this.#analysis;
    setText("status", this.#asked ? IMAGINED : this.#heading);
    if (this.#asked) this.#board.show(this.#ideas.picture);
    else if (!analysis?.turn) this.#board.show(this.#picture);
    else this.#board.show({ ...this.#picture, labels: analysis.cells, sketch: analysis.threats, coordinates: true });
  }
}
