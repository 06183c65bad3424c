// Goes through a `review` frame, in the page's `#review` section and on its board.

import { t } from "../language.js";
import { EMPTY } from "../net/notation.js";
import { attempt, wireCopying } from "../ui/controls.js";
import { byId, element, field, fromTemplate, part, setText } from "../ui/dom.js";
import { shared } from "../ui/site.js";
import { facts } from "../ui/words.js";
import { Ideas } from "./ideas.js";

/** @type {Record<string, string>} */
export const KINDS = {
  // Translators: this and the next three are kinds of mistake. Each is a heading, also of a column in the report.
  missed_win: t("Missed a win"),
  missed_block: t("Missed a block"),
  missed_fork: t("Missed a fork"),
  allowed_fork: t("Allowed a fork"),
};
// Translators: beside the name of the mistake after which a player could not save the game. It must not sound like praise.
const DECISIVE = t("Lost the game");

/**
 * @typedef {object} Options
 * @property {(start: {moves: string[], first: Mark}) => Promise<void>} [retry] Offered at each mistake.
 * @property {{words: string, go: () => void}} [next] Offered at every move, by a page that has no `retry`.
 * @property {() => void} [close]
 * @property {number} [ply] The move to show first.
 * @property {(ply: number) => void} [onMove]
 * @property {(instead: string | null) => void} onHeading A board that never was must not stand under the game's result.
 */

/** @param {Board} board @param {Review & {link?: string}} review @param {Options} options */
export function showReview(board, review, { retry, next, close, ply = review.opens_at, onMove, onHeading }) {
  const [section, steps] = [byId("review"), review.moves.slice(review.given)];
  // The page's one complaint may be in the section that is replaced.
  if (section.contains(byId("problem"))) section.after(byId("problem"));
  section.replaceChildren(fromTemplate("reviewer"));
  section.hidden = false;
  const own = part(section, "own");
  const ideas = new Ideas(part(section, "ideas"), (picture, isImagined) => {
    onHeading(isImagined ? t("What could have happened") : null);
    board.show({ ...picture, inert: true });
  });
  let shown = steps.find((step) => step.ply === ply) ?? steps[0];

  const buttons = steps.map((step) => {
    const isDecisive = step.ply === review.decisive;
    const button = element("button", step.mistake ? "loss" : "", step.mistake ? `${step.cell}?` : step.cell);
    button.classList.toggle("decisive", isDecisive);
    const blanks = { number: step.ply, cell: step.cell };
    const name = step.mistake ? t("Move {number}: {cell}, a mistake", blanks) : t("Move {number}: {cell}", blanks);
    button.setAttribute("aria-label", facts(name, isDecisive && DECISIVE));
    button.addEventListener("click", () => show(step));
    return Object.assign(button, { type: "button", translate: false });
  });

  /** @param {Step} step */
  function show(step) {
    shown = step;
    for (const [index, button] of buttons.entries()) button.setAttribute("aria-pressed", String(steps[index] === step));
    own.hidden = !(next || (retry && step.mistake));
    const story = { ideas: step.ideas, title: facts(titleOf(step, steps), step.ply === review.decisive && DECISIVE) };
    ideas.tell(step.mistake ? { ...story, tone: "wrong", tag: "mistake" } : { ...story, tone: "plain", tag: "last" });
    onMove?.(step.ply);
  }

  part(section, "chips").append(...buttons);
  if (next) setText(own, next.words);
  own.addEventListener("click", () => {
    const moves = review.moves.slice(0, shown.ply - 1).map(({ cell }) => cell);
    attempt(own, next?.go ?? (() => retry?.({ moves, first: review.moves[0].mark })));
  });
  part(section, "close").hidden = !close;
  if (close) part(section, "close").addEventListener("click", close);
  part(section, "share").hidden = !review.link;
  field("review-link").value = shared(review.link ?? "");
  wireCopying("copy-review", "review-link");
  for (const name of ["chips", "ideas"]) part(section, name).hidden = !shown;
  part(section, "no-moves").hidden = Boolean(shown);
  if (shown) show(shown);
  else board.show({ text: review.moves.at(-1)?.board ?? EMPTY, inert: true });
  scrollTo(0, 0);
  byId("status").focus({ preventScroll: true });
}

/** @param {Step} step @param {Step[]} steps */
function titleOf(step, steps) {
  if (step.mistake) return KINDS[step.kind ?? ""] ?? t("A mistake");
  return step === steps.at(-1) && !steps.some(({ mistake }) => mistake)
    ? t("Nobody made a mistake")
    : t("Move {number}", { number: step.ply });
}
