// Steps through a `review` frame, in a card of its own and on the page's board.
import { announce, element, fromTemplate, setText } from "./dom.js";

export function showReview(card, board, review, start = 0) {
  card.replaceChildren(fromTemplate("reviewer"));
  card.hidden = false;
  const part = (name) => card.querySelector(`.${name}`);
  let index = 0;

  const plies = review.moves.map((step, at) => {
    const button = element("button", step.mistake ? "wrong" : "", `${step.cell}${step.mistake ? "?" : ""}`);
    button.type = "button";
    button.setAttribute("aria-label", `Move ${step.ply}: ${step.cell}${step.mistake ? ", a mistake" : ""}`);
    button.addEventListener("click", () => goTo(at));
    return button;
  });

  function goTo(wanted) {
    index = Math.min(plies.length - 1, Math.max(0, wanted));
    const step = review.moves[index];
    const better = Object.fromEntries((step.mistake ? step.best : []).map((cell) => [cell, "better"]));
    const lines = index === plies.length - 1 ? (review.result?.lines ?? []) : [];
    board.show({ text: step.board, tags: { ...better, [step.cell]: step.mistake ? "mistake" : "played" }, lines, inert: true });
    for (const button of plies) button.setAttribute("aria-current", button === plies[index]);
    const verdict = `${step.ply}. ${step.mark} plays ${step.cell}. ${step.verdict}`;
    setText(part("verdict"), verdict);
    setText(part("why"), step.why);
    announce(`${verdict} ${step.why}`);
  }

  setText(part("summary"), review.summary);
  announce(review.summary);
  part("plies").append(...plies);
  part("back").addEventListener("click", () => goTo(index - 1));
  part("forward").addEventListener("click", () => goTo(index + 1));
  goTo(start);
  part("forward").focus({ preventScroll: true });
}
