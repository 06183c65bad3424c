// Exercises and puzzles. The server sets each task and checks each answer, and the device keeps the progress.
import { sentences, t, tn } from "../language.js";
import { EMPTY, heldAt } from "../net/notation.js";
import { codeOf } from "../net/socket.js";
import { clearProgress, isOwnMistake, MISTAKE, noteAnswer, noteTask, progress } from "../saved/progress.js";
import { Board } from "../ui/board.js";
import { client } from "../ui/clients.js";
import { attempt, complain, confirmThen, onClick, showOutages } from "../ui/controls.js";
import {
  announce,
  byId,
  element,
  field,
  keepingFocus,
  setRows,
  setText,
  setVisible,
  showPage,
  showText,
} from "../ui/dom.js";
import { advance, goTo, nextMistake, noteChoice, opening, topicOf } from "./course.js";
import { IMAGINED, remark, wireIdeas } from "./ideas.js";
import { showReview } from "./review.js";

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
 * Draws the question and its controls. While an answer is explained or reviewed, the board is left to that.
 * @param {Board} board @param {Practice} practice
 */
function drawPractice(board, { phase, task, verdict, picked, early, caption }) {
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

/**
 * Fills the list of topics. One's own mistakes have a button, and are listed only to say where one is.
 * @param {Record<string, string>} topics
 */
function listTopics(topics) {
  const options = Object.entries(topics).map(([value, title]) => new Option(title, value));
  for (const option of options) option.hidden = option.disabled = option.value === MISTAKE;
  if (!byId("topic").children.length) byId("topic").append(...options);
}

/** @param {Record<string, string>} topics @param {Task | null} task */
function drawProgress(topics, task) {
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

/** @type {Practice} */
const LOADING = { phase: "loading", task: null, verdict: null, picked: [], early: [], caption: null };

export function practicePage() {
  showPage("practice", t("Practice"));
  showOutages();
  let now = LOADING;
  /** The id of the task that follows one that is answered. */
  let following = "";
  /** @type {Record<string, string>} */
  let topics = {};
  let fetches = 0;

  const board = new Board((cell, button) => attempt(button, () => pick(cell, button)));
  const showIdeas = wireIdeas(byId("ideas"), drawIdea, () => now.phase === "explaining" && askAgain());

  /** @param {Picture} picture @param {boolean} isImagined */
  function drawIdea(picture, isImagined) {
    change({ caption: isImagined ? IMAGINED : null });
    board.show({ ...picture, inert: now.phase === "answered" });
  }

  /** @param {Partial<Practice>} changes */
  function change(changes) {
    now = { ...now, ...changes };
    keepingFocus(() => {
      drawPractice(board, now);
      drawProgress(topics, now.task);
    });
  }

  /**
   * @param {string} topic @param {string | null} [id] The very task, if one is wanted.
   * @param {string} [answer] One that it has had already, whose verdict is wanted again.
   * @returns {Promise<void>}
   */
  async function begin(topic, id = null, answer) {
    const mine = ++fetches;
    change(LOADING);
    try {
      const frame = await client.query({ type: "practice", topic, task: id });
      const verdict = answer && (await client.query({ type: "answer", task: id, answer }));
      if (mine !== fetches) return;
      setText("rules", frame.rules);
      topics = { ...frame.topics, [MISTAKE]: t("Your own mistakes") };
      listTopics(topics);
      if (verdict) return conclude(frame.task, verdict, progress().task ?? verdict.task.id);
      const mistake = topic === "mixed" && !id && nextMistake();
      if (!mistake) return pose(frame.task);
      noteTask(frame.task.id);
      return begin(MISTAKE, mistake);
    } catch (error) {
      if (mine !== fetches) return;
      const isUnknown = ["bad_request", "impossible_board"].includes(codeOf(error)) && (id || topic !== "lines");
      if (isUnknown) return begin("lines");
      complain(error, byId("board"));
    }
  }

  /** @param {Task} task @param {VerdictFrame | null} [verdict] The one that led to it. */
  function pose(task, verdict = null) {
    if (task.title !== now.task?.title) announce(task.title);
    if (task.id !== now.task?.id) announce(task.prompt);
    goTo(task.id);
    const isAmongMixed = isOwnMistake(task.id) && topicOf(progress().place ?? "") === "mixed";
    field("topic").value = isAmongMixed ? "mixed" : topicOf(task.id);
    change({ ...LOADING, phase: "asking", task, verdict });
    scrollTo(0, 0);
  }

  function askAgain() {
    change({ phase: "asking", caption: null });
    return true;
  }

  /** @param {string} cell @param {HTMLElement} [button] */
  function pick(cell, button) {
    const { phase, task, picked, early } = now;
    if (!task) return void begin(...opening());
    const [isLine, isEarly] = [task.theme === "lines", phase === "checking"];
    // The next line may start where this one ends, and that is no double tap.
    button?.toggleAttribute("data-repeats", isLine && (isEarly ? early : picked).length % 3 === 2);
    if (isLine && isEarly) return change({ early: [...early, cell] });
    if (phase !== "asking") return;
    if (heldAt(task.board, cell) !== ".") throw new Error(t("{cell} is taken. Choose an empty square.", { cell }));
    change({ picked: picked.includes(cell) ? picked.filter((each) => each !== cell) : [...picked, cell] });
    if (now.picked.length === task.pick) return void submit().catch((error) => complain(error, byId("board")));
    // Translators: read out when a square is taken out of an answer. "{cell} picked." is for one that is put in.
    announce(picked.includes(cell) ? t("{cell} dropped.", { cell }) : t("{cell} picked.", { cell }));
  }

  async function submit() {
    const { phase, task, picked } = now;
    if (!task || phase === "checking") return;
    const answer = picked.join(" ");
    change({ phase: "checking", verdict: null });
    const verdict = await client.query({ type: "answer", task: task.id, answer }).catch((error) => {
      if (now.task !== task) return null;
      change({ phase: "asking", picked: [], early: [] });
      throw error;
    });
    if (!verdict || now.task !== task) return;
    if (verdict.correct !== null) noteAnswer(task, verdict.correct);
    // The eight lines are one question, which a pause after each would drag out.
    if (verdict.review || (verdict.correct && verdict.task.theme !== "lines"))
      return conclude(task, verdict, advance(task, verdict, answer));
    const { early } = now;
    announce(verdict.message);
    pose(verdict.task, verdict);
    for (const cell of early) pick(cell);
  }

  /**
   * Shows a verdict until the person goes on, so that no question is taken for the last.
   * @param {Task} task @param {VerdictFrame} verdict @param {string} nextId
   */
  function conclude(task, verdict, nextId) {
    const { message, review, sketch, correct } = verdict;
    following = nextId;
    change({ phase: "answered", task, verdict });
    if (review) {
      announce(message);
      return showReview(board, review, {
        next: { words: correct ? t("On to the puzzles") : t("Play again"), go: next },
        onHeading: (caption) => change({ caption }),
      });
    }
    // Translators: the answer is correct.
    if (verdict.ideas.length) showIdeas({ ideas: verdict.ideas, title: t("Right!"), tone: "right", tag: "last" });
    else showIdeas({ ...remark(message, { board: task.board, sketch }), tone: "right" });
    byId("next").focus({ preventScroll: true });
  }

  function explain() {
    const explanation = now.verdict?.explanation;
    if (!explanation) return;
    change({ phase: "explaining" });
    // Translators: a heading over the reason why a cell is the wrong answer.
    if (explanation.ideas.length) showIdeas({ ideas: explanation.ideas, title: t("Not this one"), tone: "wrong" });
    else showIdeas({ ...remark(explanation.why, explanation), tone: "plain" });
  }

  /** @param {string} topic @param {string | null} [id] */
  function choose(topic, id) {
    noteChoice(topic, id);
    begin(topic, id);
  }

  function next() {
    if (now.verdict?.task.id === following) pose(now.verdict.task);
    else choose(topicOf(following), following);
  }

  function startAfresh() {
    clearProgress();
    choose("lines");
  }

  onClick({
    submit,
    nowhere: submit,
    explain,
    again: askAgain,
    next,
    fix: () => choose("mixed", nextMistake() ?? now.task?.id),
    clear: () => confirmThen("clear", startAfresh),
  });
  byId("topic").addEventListener("change", () => choose(field("topic").value));
  begin(...opening());
}
