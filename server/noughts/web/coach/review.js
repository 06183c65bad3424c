// Steps through a `review` frame, in the page's `#review` card and on its board.

import { EMPTY, withMark } from "../ui/cells.js";
import { copyWith } from "../ui/clipboard.js";
import { attempt } from "../ui/controls.js";
import { announce, byId, element, field, fromTemplate, part, setText } from "../ui/dom.js";
import { shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";

/** @type {Record<string, string>} */
export const KINDS = {
  missed_win: "Missed a win",
  missed_block: "Missed a block",
  missed_fork: "Missed a fork",
  allowed_fork: "Allowed a fork",
};

/**
 * `retry` is given the start of a game from before the move on show.
 * @param {import("../ui/board.js").Board} board @param {Review & {link?: string}} review
 * @param {{retry?: (start: {moves: string[], first: Mark}) => Promise<void>, close?: () => void}} actions
 */
export function showReview(board, review, { retry, close }) {
  const [card, steps] = [byId("review"), review.moves.slice(review.given)];
  const control = (/** @type {string} */ name) => part(card, name);
  // The page's one complaint may be in the card that is replaced.
  if (card.contains(byId("problem"))) card.after(byId("problem"));
  card.replaceChildren(fromTemplate("reviewer"));
  card.hidden = false;
  let index = 0;

  const plies = steps.map((step, at) => {
    const button = element("button", step.mistake ? "wrong" : "", `${step.cell}${step.mistake ? "?" : ""}`);
    button.type = "button";
    button.setAttribute("aria-label", `Move ${step.ply}: ${step.cell}${step.mistake ? ", a mistake" : ""}`);
    button.addEventListener("click", () => goTo(at));
    return button;
  });

  /** @param {number} wanted */
  function goTo(wanted) {
    index = Math.min(steps.length - 1, Math.max(0, wanted));
    const [step, isLast] = [steps[index], index === steps.length - 1];
    // While the board shows how a mistake is punished, the better moves get a small board of their own.
    const isApart = step.mistake && step.sketch.moves.length > 0 && !step.sketch.instead;
    const better = Object.fromEntries((step.mistake && !isApart ? step.best : []).map((cell) => [cell, "better"]));
    const choices = step.best.map((cell) => ({ cell, mark: step.mark }));
    control("instead").replaceChildren(
      ...(isApart ? [thumbnail(withMark(step.board, step.cell, "."), { choices }), "Better"] : []),
    );
    const tags = { ...better, [step.cell]: step.mistake ? "mistake" : "played" };
    board.show({ text: step.board, tags, result: isLast ? review.result : null, sketch: step.sketch, inert: true });
    for (const button of plies) button.setAttribute("aria-current", String(button === plies[index]));
    control("back").classList.toggle("spent", index === 0);
    control("forward").classList.toggle("spent", isLast);
    const isPraise = isLast && !steps.some(({ mistake }) => mistake);
    const verdict = `${step.ply}. ${step.mark} plays ${step.cell}. ${step.kind ? `${KINDS[step.kind] ?? "A mistake"}.` : ""}`;
    const why = isPraise ? review.summary : `${step.why} ${step.verdict}`;
    setText(control("verdict"), verdict);
    setText(control("why"), why);
    control("summary").hidden = isPraise;
    announce(`${verdict} ${why}`);
  }

  setText(control("summary"), review.summary);
  announce(review.summary);
  control("plies").append(...plies);
  for (const name of ["back", "forward"]) control(name).hidden = !steps.length;
  control("retry").hidden = !(steps.length && retry);
  control("back").addEventListener("click", () => goTo(index - 1));
  control("forward").addEventListener("click", () => goTo(index + 1));
  control("retry").addEventListener("click", () => {
    const moves = review.moves.slice(0, steps[index].ply - 1).map(({ cell }) => cell);
    attempt(control("retry"), () => retry?.({ moves, first: review.moves[0].mark }));
  });
  control("close").hidden = !close;
  if (close) control("close").addEventListener("click", close);
  control("keep").hidden = !review.link;
  field("review-link").value = shared(review.link ?? "");
  byId("copy-review").addEventListener("click", () =>
    attempt(byId("copy-review"), () => copyWith("copy-review", "review-link")),
  );
  if (steps.length) goTo(review.opens_at - 1 - review.given);
  else board.show({ text: review.moves.at(-1)?.board ?? EMPTY, inert: true });
  scrollTo(0, 0);
  byId("status").focus({ preventScroll: true });
}
