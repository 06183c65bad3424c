// Shows a move's ideas one at a time: a sentence, and its picture on the board. The moves to come wait to be asked for.

import { t } from "../language.js";
import { heldAt } from "../net/notation.js";
import { announce, byId, fromTemplate, part, setText } from "../ui/dom.js";

/**
 * @typedef {object} Story
 * @property {Idea[]} ideas
 * @property {string} title Stands over the first idea.
 * @property {"right" | "wrong" | "plain"} tone
 * @property {string} [tag] For the cell of a move that was really played.
 */

// Translators: the heading over a board that shows moves which have not been played.
export const IMAGINED = t("What could happen");
/** Under the buttons, in pixels. */
const MARGIN = 6;

export class Ideas {
  /** @type {Story} */
  #story = { ideas: [], title: "", tone: "plain" };
  #index = 0;
  #container;
  #draw;
  #close;

  /**
   * Any button that `container` already holds stays beside the first idea.
   * @param {HTMLElement} container
   * @param {(picture: Picture, isImagined: boolean) => void} draw
   * @param {() => boolean} [leave] Ends the explanation. If it returns false, the first idea is shown again.
   */
  constructor(container, draw, leave = () => false) {
    this.#container = container;
    this.#draw = draw;
    this.#close = () => leave() || this.#goTo(0);
    const parts = fromTemplate("ideas");
    parts.querySelector(".row")?.prepend(...container.children);
    container.append(parts);
    part(container, "earlier").addEventListener("click", () => this.#goTo(this.#index - 1));
    part(container, "later").addEventListener("click", () => {
      if (this.#index < this.#story.ideas.length - 1) this.#goTo(this.#index + 1);
      else this.#close();
    });
  }

  /** @param {Story} story */
  tell(story) {
    this.#story = story;
    this.#goTo(0);
  }

  /**
   * For a remark on a board, with no move.
   * @param {string} text @param {{board: string, sketch: Sketch}} drawing @param {Story["tone"]} tone
   */
  say(text, { board, sketch }, tone) {
    this.tell({ ideas: [{ text, board, sketch, cell: "" }], title: "", tone });
  }

  get picture() {
    const { ideas, tag } = this.#story;
    const { board: text, cell, sketch } = ideas[this.#index];
    const played = ideas.slice(0, this.#index + 1).map((idea, index) => [idea.cell, (!index && tag) || "imagined"]);
    // A better move starts again from an earlier board, on which some of these have not been played.
    const tags = Object.fromEntries(played.filter(([each]) => heldAt(text, each) !== "."));
    if (tags[cell] === "imagined") tags[cell] = "imagined last move";
    return { text, sketch, tags, onTap: this.#index || !tag ? this.#close : undefined };
  }

  /** Words take more room in some languages, so a board that stands over them gives up what the buttons need. */
  #fit() {
    const board = byId("board");
    board.style.removeProperty("--fitted");
    const [{ width, bottom }, words] = [board, this.#container].map((each) => each.getBoundingClientRect());
    const excess = words.bottom + scrollY + MARGIN - innerHeight;
    if (excess > 0 && words.top >= bottom) board.style.setProperty("--fitted", `${width - excess}px`);
  }

  /** @param {number} index */
  #goTo(index) {
    const { ideas, title, tone } = this.#story;
    const [earlier, later] = [part(this.#container, "earlier"), part(this.#container, "later")];
    const [steps, { text }] = [ideas.length - 1, ideas[index]];
    const heading = index ? t("Step {number} of {total}", { number: index, total: steps }) : title;
    this.#index = index;
    this.#container.dataset.tone = index ? "step" : tone;
    setText(part(this.#container, "idea-title"), heading);
    setText(part(this.#container, "idea-text"), text);
    if (index === 0 && document.activeElement === earlier) later.focus({ preventScroll: true });
    earlier.hidden = index === 0;
    // A lone idea needs a way out, unless the page has its own.
    later.hidden = steps === 0 && Boolean(part(this.#container, "own"));
    later.classList.toggle("primary", index > 0 || !this.#container.querySelector(".own.primary:not([hidden])"));
    // Translators: "Show me" begins an explanation, "And then?" asks for its next step, and "Done" ends it.
    setText(later, index === steps ? t("Done") : index ? t("And then?") : t("Show me"));
    this.#draw(this.picture, index > 0 || (Boolean(ideas[0].cell) && !this.#story.tag));
    this.#fit();
    announce(heading);
    announce(text);
  }
}
