// Draws the practice page. It decides nothing.

import { sentences, t, tn } from "../language.js";
import { EMPTY } from "../net/notation.js";
import { MISTAKE, progress } from "../saved/progress.js";
import { byId, element, setRows, setText, setVisible, showText } from "../ui/dom.js";

/**
 * @typedef {object} Practice
 * @property {"loading" | "asking" | "checking" | "explaining" | "answered"} phase
 * @property {Task | null} task
 * @property {VerdictFrame | null} verdict The last answer's, until the next is sent.
 * @property {string[]} picked
 * @property {string[]} early The taps for the next line, made while the last is being checked.
 * @property {string | null} caption It stands in for the question while the board is imagined.
 */

const LINES = 8;

/** @param {number} found */
const progressOf = (found) =>
  // Translators: how many of the eight winning lines have been found.
  tn("Found {count} of 8.", "Found {count} of 8.", found);

/** @param {Task} task @param {VerdictFrame | null} conclusion */
function prompt(task, conclusion) {
  if (conclusion?.review) return conclusion.message;
  if (task.theme !== "lines") return task.prompt;
  // The server's words list the lines so far, which the board shows better.
  if (conclusion) return progressOf(LINES);
  const found = task.sketch.lines.length;
  if (found) return sentences(t("Tap three squares in a row."), progressOf(found));
  return sentences(t("There are eight lines that win."), t("Tap three squares in a row."));
}

/**
 * While an answer is explained or reviewed, the board is left to that.
 * @param {Board} board @param {Practice} practice
 */
export function drawPractice(board, { phase, task, verdict, picked, early, caption }) {
  const isOpen = phase === "asking" || phase === "checking";
  const takesAnyNumber = isOpen && task?.pick === null;
  setText("status", task?.title ?? t("Practice"));
  const question = task ? prompt(task, phase === "answered" ? verdict : null) : t("Loading…");
  setText("prompt", caption ?? question);
  // In mid-game the board shows the move, and there is nothing to say of it.
  showText("feedback", isOpen && verdict?.correct != null && verdict.message);
  byId("feedback").className = verdict?.correct ? "right" : "wrong";
  setText("next", task?.pick === null ? t("Next question") : t("Next"));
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
  for (const cell of early) tags[cell] = "picked";
  const inert = phase !== "asking" && task?.theme !== "lines";
  board.show({ text: task?.board ?? EMPTY, tags, sketch: task?.sketch, inert });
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
      // Translators: right answers out of questions tried, as in "3 of 5".
      element("dd", "", t("{right} of {tried}", tally[theme])),
    ]),
  );
  setText("about-tally", rows.length ? t("Right on the first try:") : t("Nothing yet. Only your first try counts."));
  setText("fix", t("Redo your mistakes ({number})", { number: mistakes.length }));
  byId("fix").hidden = !mistakes.length || task?.theme === MISTAKE;
}
