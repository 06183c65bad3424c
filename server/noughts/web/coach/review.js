// A game's review, in any page's `#review` section and on its board, and the page that shows only that.
import { t } from "../language.js";
import { EMPTY } from "../net/notation.js";
import { prefer } from "../saved/preferences.js";
import { Board } from "../ui/board.js";
import { client } from "../ui/clients.js";
import { attempt, complain, onSubmit, showOutages, wireCopying } from "../ui/controls.js";
import { byId, field, fromTemplate, newButton, part, setText, setTitle, showPage } from "../ui/dom.js";
import { at, shared } from "../ui/site.js";
import { ending, facts } from "../ui/words.js";
import { wireIdeas } from "./ideas.js";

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
 * @property {PlayFrom} [playFrom] With it, each mistake offers another try against the perfect bot.
 * @property {{words: string, go: () => void}} [next] Offered at every move, by a page that has no `playFrom`.
 * @property {() => void} [close]
 * @property {number} [ply] The move to show first.
 * @property {(ply: number) => void} [onMove]
 * @property {(instead: string | null) => void} onHeading Given words to replace the game's result, over a board that
 *   never was.
 */

/** @param {Board} board @param {Review & {link?: string}} review @param {Options} options */
export function showReview(board, review, { playFrom, next, close, ply = review.opens_at, onMove, onHeading }) {
  const [section, steps] = [byId("review"), review.moves.slice(review.given)];
  // The page's one complaint may be in the section that is replaced.
  if (section.contains(byId("problem"))) section.after(byId("problem"));
  section.replaceChildren(fromTemplate("reviewer"));
  section.hidden = false;
  const own = part(section, "own");
  const showIdeas = wireIdeas(part(section, "ideas"), (picture, isImagined) => {
    onHeading(isImagined ? t("What could have happened") : null);
    board.show({ ...picture, inert: true });
  });
  let shown = steps.find((step) => step.ply === ply) ?? steps[0];

  const buttons = steps.map((step) => {
    const isDecisive = step.ply === review.decisive;
    const blanks = { number: step.ply, cell: step.cell };
    const name = step.mistake ? t("Move {number}: {cell}, a mistake", blanks) : t("Move {number}: {cell}", blanks);
    const [className, text] = step.mistake ? ["loss", `${step.cell}?`] : ["", step.cell];
    const button = newButton(className, facts(name, isDecisive && DECISIVE), () => show(step), text);
    button.classList.toggle("decisive", isDecisive);
    return Object.assign(button, { translate: false });
  });

  /** @param {Step} step */
  function show(step) {
    shown = step;
    for (const [index, button] of buttons.entries()) button.setAttribute("aria-pressed", String(steps[index] === step));
    own.hidden = !(next || (playFrom && step.mistake));
    const story = { ideas: step.ideas, title: facts(titleOf(step, steps), step.ply === review.decisive && DECISIVE) };
    showIdeas(step.mistake ? { ...story, tone: "wrong", tag: "mistake" } : { ...story, tone: "plain", tag: "last" });
    onMove?.(step.ply);
  }

  function tryAgain() {
    // Hints would give the answer away.
    prefer({ hints: false });
    const moves = review.moves.slice(0, shown.ply - 1).map(({ cell }) => cell);
    return playFrom?.({ moves, first: review.moves[0].mark }, "perfect");
  }

  part(section, "chips").append(...buttons);
  if (next) setText(own, next.words);
  own.addEventListener("click", () => attempt(own, next?.go ?? tryAgain));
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

/** The page of a finished game. Its address holds the whole game, so it works for ever. @param {PlayFrom} playFrom */
export function reviewPage(playFrom) {
  // Translators: going through a finished game, move by move. It is both a heading and a button.
  showPage("review", t("Review"));
  showOutages();
  const board = new Board();
  board.show({ text: EMPTY, inert: true });

  /** Lays the page out. With no game, it is only the box for one. @param {boolean} hasGame */
  function layOut(hasGame) {
    part(document.body, "coach").classList.toggle("no-game", !hasGame);
    byId("another").toggleAttribute("open", !hasGame);
  }

  /** @param {string} moves A list of them, or a link. @param {number} [ply] */
  async function open(moves, ply) {
    const review = await client.query({ type: "review", moves });
    history.replaceState(null, "", at(review.link));
    setText("status", ending(review));
    setTitle(`${ending(review)} · noughts`);
    field("pasted").value = "";
    layOut(true);
    showReview(board, review, {
      playFrom,
      ply,
      onHeading: (instead) => setText("status", instead ?? ending(review)),
      // A reload, or Back from another try, returns to the same move.
      onMove: (shown) => history.replaceState({ ply: shown }, ""),
    });
  }

  onSubmit("paste", () => open(field("pasted").value));
  layOut(Boolean(location.search));
  if (!location.search) return;
  open(location.search, history.state?.ply).catch((error) => {
    layOut(false);
    complain(error, byId("board"));
  });
}
