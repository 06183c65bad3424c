// Steps through a `review` frame, in a card of its own and on the page's board.
import { announce, element, fromTemplate, part, setText } from "./dom.js";

/** @param {HTMLElement} card @param {import("./board.js").Board} board @param {Review} review */
export function showReview(card, board, review, start = 0) {
  card.replaceChildren(fromTemplate("reviewer"));
  card.hidden = false;
  let index = 0;

  const plies = review.moves.map((step, at) => {
    const button = element("button", step.mistake ? "wrong" : "", `${step.cell}${step.mistake ? "?" : ""}`);
    button.type = "button";
    button.setAttribute("aria-label", `Move ${step.ply}: ${step.cell}${step.mistake ? ", a mistake" : ""}`);
    button.addEventListener("click", () => goTo(at));
    return button;
  });

  /** @param {number} wanted */
  function goTo(wanted) {
    index = Math.min(plies.length - 1, Math.max(0, wanted));
    const step = review.moves[index];
    const better = Object.fromEntries((step.mistake ? step.best : []).map((cell) => [cell, "better"]));
    const lines = index === plies.length - 1 ? (review.result?.lines ?? []) : [];
    board.show({ text: step.board, tags: { ...better, [step.cell]: step.mistake ? "mistake" : "played" }, lines, inert: true });
    for (const button of plies) button.setAttribute("aria-current", String(button === plies[index]));
    const verdict = `${step.ply}. ${step.mark} plays ${step.cell}. ${step.verdict}`;
    setText(part(card, "verdict"), verdict);
    setText(part(card, "why"), step.why);
    announce(`${verdict} ${step.why}`);
  }

  setText(part(card, "summary"), review.summary);
  announce(review.summary);
  part(card, "plies").append(...plies);
  part(card, "back").addEventListener("click", () => goTo(index - 1));
  part(card, "forward").addEventListener("click", () => goTo(index + 1));
  goTo(start);
  part(card, "forward").focus({ preventScroll: true });
}
