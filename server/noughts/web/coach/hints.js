// An analysis on show: its labels and threats on the board, and a button for each empty cell that explains its label.

import { t } from "../language.js";
import { fromTemplate, keepingFocus, newButton, part, setText } from "../ui/dom.js";
import { IMAGINED, wireIdeas } from "./ideas.js";

/** @type {Record<string, import("./ideas.js").Story["tone"]>} */
const TONES = { win: "right", loss: "wrong" };

/**
 * Gives the function that draws the board and its heading, with hints if there is an analysis of it.
 * @param {HTMLElement} container @param {Board} board
 */
export function wireHints(container, board) {
  container.replaceChildren(fromTemplate("hints"));
  const [chips, explanation] = [part(container, "chips"), part(container, "ideas")];
  /** The board as it really is. @type {{picture: Picture, analysis: AnalysisFrame | null, heading: string}} */
  let real = { picture: { text: "" }, analysis: null, heading: "" };
  /** The button of the cell that is being explained. @type {HTMLElement | null} */
  let asked = null;
  const showIdeas = wireIdeas(explanation, drawImagined, leaveIdeas);

  /** @param {Picture} picture */
  function drawImagined(picture) {
    setText("status", IMAGINED);
    board.show(picture);
  }

  function drawReal() {
    const { picture, analysis, heading } = real;
    setText("status", heading);
    board.show(
      analysis?.turn ? { ...picture, labels: analysis.cells, sketch: analysis.threats, coordinates: true } : picture,
    );
  }

  function leaveIdeas() {
    asked?.focus({ preventScroll: true });
    ask(null);
    return true;
  }

  /** @param {HTMLElement | null} button */
  function ask(button) {
    asked = button;
    for (const each of chips.children) each.setAttribute("aria-pressed", String(each === asked));
    explanation.hidden = !asked;
    if (!asked) drawReal();
  }

  /** @param {[string, Label]} cellAndLabel */
  function chip([cell, { label, outcome, ideas }]) {
    // Translators: asks why a move in this cell wins, draws or loses.
    const button = newButton(outcome, t("Why {cell}?", { cell }), explain, cell);
    function explain() {
      if (asked === button) return ask(null);
      ask(button);
      showIdeas({ ideas, title: label, tone: TONES[outcome] ?? "plain" });
      scrollTo(0, 0);
      explanation.scrollIntoView({ block: "nearest" });
    }
    return Object.assign(button, { translate: false });
  }

  /** @param {Picture} picture @param {AnalysisFrame | null} analysis @param {string} heading */
  return (picture, analysis, heading) => {
    const isNew = analysis !== real.analysis;
    real = { picture, analysis, heading };
    container.hidden = !analysis?.turn;
    if (isNew) {
      keepingFocus(() => {
        chips.replaceChildren(...Object.entries(analysis?.cells ?? {}).map(chip));
        ask(null);
      });
    } else if (!asked) drawReal();
  };
}
