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
/** The space under the buttons, in pixels. */
const MARGIN = 6;

/** A story that is one remark on a board, with no move. @param {string} text @param {{board: string, sketch: Sketch}} drawing */
export const remark = (text, { board, sketch }) => ({ ideas: [{ text, board, sketch, cell: "" }], title: "" });

/** The board at one of a story's ideas. @param {Story} story @param {number} index @returns {Picture} */
function pictureOf({ ideas, tag }, index) {
  const { board: text, cell, sketch } = ideas[index];
  const played = ideas.slice(0, index + 1).map((idea, step) => [idea.cell, (!step && tag) || "imagined"]);
  // A better move starts again from an earlier board, on which some of these have not been played.
  const tags = Object.fromEntries(played.filter(([each]) => heldAt(text, each) !== "."));
  if (tags[cell] === "imagined") tags[cell] = "imagined last move";
  return { text, sketch, tags };
}

/** Shrinks a board that stands over these words, which some languages make longer. @param {Element} container */
function fitBoardOver(container) {
  const board = byId("board");
  board.style.removeProperty("--fitted");
  const [{ width, bottom }, words] = [board, container].map((each) => each.getBoundingClientRect());
  const excess = words.bottom + scrollY + MARGIN - innerHeight;
  if (excess > 0 && words.top >= bottom) board.style.setProperty("--fitted", `${width - excess}px`);
}

/**
 * Gives the function that shows a story in `container`. Any button that is there already stays beside the first idea.
 * @param {HTMLElement} container @param {(picture: Picture, isImagined: boolean) => void} draw
 * @param {() => boolean} [leave] Ends the explanation. If it returns false, the first idea is shown again.
 */
export function wireIdeas(container, draw, leave = () => false) {
  const parts = fromTemplate("ideas");
  parts.querySelector(".row")?.prepend(...container.children);
  container.append(parts);
  const [earlier, later] = [part(container, "earlier"), part(container, "later")];

  /** @param {Story} story */
  return function show(story, index = 0) {
    const { ideas, title, tone, tag } = story;
    const [steps, { text }] = [ideas.length - 1, ideas[index]];
    const heading = index ? t("Step {number} of {total}", { number: index, total: steps }) : title;
    const close = () => leave() || show(story);
    container.dataset.tone = index ? "step" : tone;
    setText(part(container, "idea-title"), heading);
    setText(part(container, "idea-text"), text);
    if (index === 0 && document.activeElement === earlier) later.focus({ preventScroll: true });
    earlier.hidden = index === 0;
    earlier.onclick = () => show(story, index - 1);
    // A lone idea needs a way out, unless the page has its own.
    later.hidden = steps === 0 && Boolean(part(container, "own"));
    later.onclick = index < steps ? () => show(story, index + 1) : close;
    later.classList.toggle("primary", index > 0 || !container.querySelector(".own.primary:not([hidden])"));
    // Translators: "Show me" begins an explanation, "And then?" asks for its next step, and "Done" ends it.
    setText(later, index === steps ? t("Done") : index ? t("And then?") : t("Show me"));
    const onTap = index || !tag ? close : undefined;
    draw({ ...pictureOf(story, index), onTap }, index > 0 || (Boolean(ideas[0].cell) && !tag));
    fitBoardOver(container);
    announce(heading);
    announce(text);
  };
}
