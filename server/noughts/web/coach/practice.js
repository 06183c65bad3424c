// Exercises and puzzles. The server sets each task and checks each answer, and the device keeps the progress.
import { t } from "../language.js";
import { codeOf } from "../net/socket.js";
import { clearProgress, isOwnMistake, MISTAKE, noteAnswer, noteTask, progress } from "../saved/progress.js";
import { Board } from "../ui/board.js";
import { attempt, complain, onClick, showOutages } from "../ui/controls.js";
import { announce, byId, dialog, field, keepingFocus, setText, showPage } from "../ui/dom.js";
import { advance, goTo, nextMistake, opening, topicOf } from "./course.js";
import { Ideas } from "./ideas.js";
import { drawPractice, drawProgress, listTopics } from "./practice-view.js";
import { showReview } from "./review.js";

/** @import { Practice } from "./practice-view.js" */

/** @param {import("../net/room-client.js").RoomClient} client */
export function practicePage(client) {
  showPage("practice", t("Practice"));
  showOutages(client);
  /** @type {Practice} */
  let now = { phase: "loading", task: null, verdict: null, picked: [] };
  /** The id of the task that follows one that is answered. */
  let following = "";
  /** @type {Record<string, string>} */
  let topics = {};
  let fetches = 0;

  const board = new Board(byId("board"), (cell, button) => attempt(button, () => pick(cell)));
  const ideas = new Ideas(
    byId("ideas"),
    (picture) => board.show({ ...picture, inert: now.phase === "answered" }),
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

  /** @param {string} topic @param {string | null} [id] The very task, if one is wanted. @returns {Promise<void>} */
  async function begin(topic, id = null) {
    const mine = ++fetches;
    change({ phase: "loading", task: null, verdict: null, picked: [] });
    try {
      const frame = await client.query({ type: "practice", topic, task: id });
      if (mine !== fetches) return;
      setText(byId("rules"), frame.rules);
      topics = { ...frame.topics, [MISTAKE]: t("Your own mistakes") };
      listTopics(topics);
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
    change({ phase: "asking", task, verdict, picked: [] });
    scrollTo(0, 0);
  }

  /** @param {string[]} picked */
  function askAgain(picked = []) {
    change({ phase: "asking", verdict: null, picked });
    return true;
  }

  /** @param {string} cell */
  function pick(cell) {
    const { phase, task, picked } = now;
    if (!task) return void begin(...opening());
    if (phase === "answered" || phase === "checking") return;
    askAgain(picked.includes(cell) ? picked.filter((each) => each !== cell) : [...picked, cell]);
    if (now.picked.length === task.pick) return submit();
    // Translators: read out when a cell is taken out of an answer. "{cell} picked." is for one that is put in.
    announce(picked.includes(cell) ? t("{cell} dropped.", { cell }) : t("{cell} picked.", { cell }));
  }

  async function submit() {
    const { phase, task, picked } = now;
    if (!task || phase === "checking") return;
    change({ phase: "checking", verdict: null });
    const verdict = await client
      .query({ type: "answer", task: task.id, answer: picked.join(" ") })
      .finally(() => now.task === task && askAgain());
    if (now.task !== task) return;
    if (verdict.correct !== null) noteAnswer(task, verdict.correct);
    // The eight lines are one question, which a pause after each would drag out.
    if (verdict.review || (verdict.correct && verdict.task.theme !== "lines")) return conclude(task, verdict);
    announce(verdict.message);
    pose(verdict.task, verdict);
  }

  /**
   * The answer stays on show until the person goes on, so that no question is taken for the last.
   * @param {Task} task @param {VerdictFrame} verdict
   */
  function conclude(task, verdict) {
    const { message, review, sketch, correct } = verdict;
    following = advance(task, verdict.task);
    change({ phase: "answered", verdict });
    if (review) {
      announce(message);
      return showReview(board, review, {
        next: { words: correct ? t("On to the puzzles") : t("Play again"), go: next },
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

  onClick({
    submit,
    nowhere: submit,
    explain,
    again: () => askAgain(),
    next,
    fix: () => void begin("mixed", nextMistake() ?? now.task?.id),
    clear: () => dialog("confirm-clear").showModal(),
    "keep-progress": () => dialog("confirm-clear").close(),
    "really-clear"() {
      dialog("confirm-clear").close();
      clearProgress();
      begin("lines");
    },
  });
  byId("topic").addEventListener("change", () => begin(field("topic").value));
  begin(...opening());
}
