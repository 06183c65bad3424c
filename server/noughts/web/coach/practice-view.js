// Draws the practice page. It decides nothing.
import { MISTAKE, progress } from "../saved/progress.js";
import { EMPTY } from "../ui/cells.js";
import { byId, element, setLine, setRows, setText, setVisible, setWords } from "../ui/dom.js";

/**
 * @typedef {object} Practice
 * @property {"loading" | "asking" | "checking" | "explaining" | "answered"} phase
 * @property {Task | null} task
 * @property {VerdictFrame | null} verdict The last answer's, until the next is begun.
 * @property {string[]} picked
 */

/** @param {Task} task @param {VerdictFrame | null} conclusion */
function prompt(task, conclusion) {
  if (conclusion?.review) return conclusion.message;
  if (task.theme !== "lines") return task.prompt;
  // The server's words list the lines so far, which the board shows better.
  if (conclusion) return "Found 8 of 8.";
  const found = task.sketch.lines.length;
  return found
    ? `Tap three cells in a row. Found ${found} of 8.`
    : "There are eight lines that win. Tap three cells in a row.";
}

/**
 * While an answer is explained or reviewed, the board is left to that.
 * @param {import("../ui/board.js").Board} board @param {Practice} practice
 */
export function drawPractice(board, { phase, task, verdict, picked }) {
  const isOpen = phase === "asking" || phase === "checking";
  const takesAnyNumber = isOpen && task?.pick === null;
  setText(byId("status"), task?.title ?? "Practice");
  setText(byId("prompt"), task ? prompt(task, phase === "answered" ? verdict : null) : "Loading…");
  // In mid-game the board shows the move, and there is nothing to say of it.
  setLine("feedback", isOpen && verdict?.correct != null && verdict.message);
  byId("feedback").className = verdict?.correct ? "right" : "wrong";
  setWords(byId("next"), task?.pick === null ? "Next question" : "Next");
  const parts = {
    how: takesAnyNumber && !verdict,
    nowhere: takesAnyNumber && !picked.length,
    submit: takesAnyNumber && picked.length > 0,
    explain: isOpen && Boolean(verdict?.explanation),
    ideas: phase === "explaining" || (phase === "answered" && !verdict?.review),
    again: phase === "explaining",
    next: phase === "answered",
    review: Boolean(verdict?.review),
  };
  setVisible(parts);
  if (parts.ideas || parts.review) return;
  const tags = Object.fromEntries(picked.map((cell) => [cell, phase === "checking" ? "checking" : "picked"]));
  board.show({ text: task?.board ?? EMPTY, tags, sketch: task?.sketch, inert: phase !== "asking" });
}

/** One's own mistakes have a button, and are listed only to say where one is. @param {Record<string, string>} topics */
export function listTopics(topics) {
  const options = Object.entries(topics).map(([value, title]) => new Option(title, value));
  for (const option of options) option.hidden = option.disabled = option.value === MISTAKE;
  if (!byId("topic").children.length) byId("topic").append(...options);
}

/** @param {Record<string, string>} topics @param {Task | null} task */
export function drawProgress(topics, task) {
  const { tally, mistakes } = progress();
  const rows = Object.entries(topics).filter(([theme]) => tally[theme]);
  setRows(
    byId("tally"),
    rows.flatMap(([theme, title]) => [
      element("dt", "", title),
      element("dd", "", `${tally[theme].right} of ${tally[theme].tried}`),
    ]),
  );
  setText(byId("about-tally"), rows.length ? "Right at the first try:" : "Nothing yet. Each first answer counts.");
  setWords(byId("fix"), `Redo your mistakes (${mistakes.length})`);
  byId("fix").hidden = !mistakes.length || task?.theme === MISTAKE;
}
