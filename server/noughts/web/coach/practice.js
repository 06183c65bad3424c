// Exercises and puzzles. The server sets each task and checks each answer, and the device keeps the progress.

import { t } from "../language.js";
import { heldAt } from "../net/notation.js";
import { codeOf } from "../net/socket.js";
import { clearProgress, isOwnMistake, MISTAKE, noteAnswer, noteTask, progress } from "../saved/progress.js";
import { Board } from "../ui/board.js";
import { attempt, complain, confirmThen, onClick, showOutages } from "../ui/controls.js";
import { announce, byId, field, keepingFocus, setText, showPage } from "../ui/dom.js";
import { advance, goTo, nextMistake, opening, topicOf } from "./course.js";
import { Ideas, IMAGINED } from "./ideas.js";
import { drawPractice, drawProgress, listTopics } from "./practice-view.js";
import { showReview } from "./review.js";

/** @import { Practice } from "./practice-view.js" */

/** @type {Practice} */
const LOADING = { phase: "loading", task: null, verdict: null, picked: [], early: [], caption: null };

/** @param {import("../net/room-client.js").RoomClient} client */
export function practicePage(client) {
  showPage("practice", t("Practice"));
  showOutages();
  let now = LOADING;
  /** The id of the task that follows one that is answered. */
  let following = "";
  /** @type {Record<string, string>} */
  let topics = {};
  let fetches = 0;

  const board = new Board((cell, button) => attempt(button, () => pick(cell, button)));
  const ideas = new Ideas(
    byId("ideas"),
    (picture, isImagined) => {
      change({ caption: isImagined ? IMAGINED : null });
      board.show({ ...picture, inert: now.phase === "answered" });
    },
    () => now.phase === "explaining" && askAgain(),
  );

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
   * The answer stays on show until the person goes on, so that no question is taken for the last.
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
    if (verdict.ideas.length) ideas.tell({ ideas: verdict.ideas, title: t("Right!"), tone: "right", tag: "last" });
    else ideas.say(message, { board: task.board, sketch }, "right");
    byId("next").focus({ preventScroll: true });
  }

  function explain() {
    const explanation = now.verdict?.explanation;
    if (!explanation) return;
    change({ phase: "explaining" });
    // Translators: a heading over the reason why a cell is the wrong answer.
    if (explanation.ideas.length) ideas.tell({ ideas: explanation.ideas, title: t("Not this one"), tone: "wrong" });
    else ideas.say(explanation.why, explanation, "plain");
  }

  function next() {
    if (now.verdict?.task.id === following) pose(now.verdict.task);
    else begin(topicOf(following), following);
  }

  function startAfresh() {
    clearProgress();
    begin("lines");
  }

  onClick({
    submit,
    nowhere: submit,
    explain,
    again: askAgain,
    next,
    fix: () => void begin("mixed", nextMistake() ?? now.task?.id),
    clear: () => confirmThen("clear", startAfresh),
  });
  byId("topic").addEventListener("change", () => begin(field("topic").value));
  begin(...opening());
}
