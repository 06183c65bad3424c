// Exercises and puzzles. The server sets each task and checks each answer, and the device keeps the progress.

import { codeOf } from "../net/socket.js";
import { clearProgress, noteAnswer, noteTask, progress } from "../saved/progress.js";
import { Board } from "../ui/board.js";
import { EMPTY } from "../ui/cells.js";
import { attempt, complain, onClick, showOutages } from "../ui/controls.js";
import {
  announce,
  byId,
  dialog,
  element,
  field,
  keepingFocus,
  setLine,
  setText,
  setWords,
  showPage,
} from "../ui/dom.js";
import { showReview } from "./review.js";
import { tryAgain } from "./try-again.js";

const MISTAKE = "mistake";

/** @param {string} id */
const topicOf = (id) => id.split(":")[0];

/**
 * The person's own mistakes come before other mixed puzzles, but never twice running.
 * @param {string} topic
 * @param {string} [lastBoard]
 */
function nextMistake(topic, lastBoard) {
  const board = [MISTAKE, "mixed"].includes(topic) && progress().mistakes.find((each) => each !== lastBoard);
  return board ? `${MISTAKE}:${board}` : null;
}

/** @param {Record<string, string>} topics */
function drawProgress(topics) {
  const { tally, mistakes } = progress();
  const rows = Object.entries(topics).filter(([theme]) => tally[theme]);
  byId("tally").replaceChildren(
    ...rows.flatMap(([theme, title]) => [
      element("dt", "", title),
      element("dd", "", `${tally[theme].right} of ${tally[theme].tried}`),
    ]),
  );
  setLine("no-tally", !rows.length && "Nothing yet. Each task's first answer counts.");
  setWords(byId("fix"), `Redo your mistakes (${mistakes.length})`);
  byId("fix").hidden = !mistakes.length || field("topic").value === MISTAKE;
}

/** @param {import("../net/room-client.js").RoomClient} client @param {PlayFrom} playFrom */
export function practicePage(client, playFrom) {
  showPage("practice", "Practice · noughts");
  showOutages(client);
  /** Null while one is being fetched. @type {Task | null} */
  let task = null;
  /**
   * The last answer's, until the next is begun. With a `board`, it stays until the person goes on.
   * @type {VerdictFrame | null}
   */
  let verdict = null;
  /** @type {string[]} */
  let picked = [];
  /** @type {Record<string, string>} */
  let topics = {};
  let [checking, fetches] = [false, 0];

  function draw() {
    const paused = Boolean(verdict?.board);
    keepingFocus(() => {
      setText(byId("status"), task?.title ?? "Practice");
      setLine("prompt", !verdict?.review && (task?.prompt ?? "Loading…"));
      setLine("feedback", verdict?.message ?? null);
      byId("feedback").className = verdict?.correct == null ? "" : verdict.correct ? "right" : "wrong";
      setWords(byId("next"), verdict?.correct === false ? "Try again" : "Next");
      setWords(byId("submit"), picked.length ? "Check these cells" : "There are none");
      byId("submit").hidden = paused || task?.pick !== null;
      byId("next").hidden = !paused;
      byId("explain").hidden = !verdict?.explanation;
      byId("review").hidden = true;
      const tags = Object.fromEntries(picked.map((cell) => [cell, checking ? "checking" : "picked"]));
      const sketch = verdict && (paused || verdict.sketch.lines.length) ? verdict.sketch : task?.sketch;
      board.show({ text: verdict?.board ?? task?.board ?? EMPTY, tags, sketch, inert: !task || checking || paused });
      drawProgress(topics);
    });
  }

  /** @param {Task} next @param {VerdictFrame | null} [about] The verdict that led to it. */
  function pose(next, about = null) {
    if (next.id !== task?.id) announce(`${next.title === task?.title ? "" : `${next.title}. `}${next.prompt}`);
    [task, picked, verdict] = [next, [], about];
    noteTask(next);
    field("topic").value = topicOf(next.id);
    history.replaceState(null, "", `practice#${topicOf(next.id)}`);
    draw();
    scrollTo(0, 0);
  }

  async function submit() {
    const asked = task;
    [checking, verdict] = [true, null];
    draw();
    const reply = await client.query({ type: "answer", task: asked?.id, answer: picked.join(" ") }).finally(() => {
      [checking, picked] = [false, []];
      draw();
    });
    if (!asked || task !== asked) return;
    if (reply.correct !== null) noteAnswer(asked, reply.correct);
    announce(reply.message);
    if (!reply.board) return pose(reply.task, reply);
    verdict = reply;
    // A reload goes on from here.
    const { place } = progress();
    noteTask(asked.theme === MISTAKE && reply.correct && place ? { id: place, theme: "" } : reply.task);
    draw();
    if (reply.review) showReview(board, reply.review, { retry: (start) => tryAgain(playFrom, start) });
    else byId("next").focus({ preventScroll: true });
  }

  /** @param {string} topic @param {string | null} id The very task, if one is wanted. @returns {Promise<void>} */
  async function begin(topic, id = nextMistake(topic)) {
    const mine = ++fetches;
    [task, picked, verdict] = [null, [], null];
    draw();
    try {
      const frame = await client.query({ type: "practice", topic: topic === MISTAKE ? "mixed" : topic, task: id });
      if (mine !== fetches) return;
      setText(byId("rules"), frame.rules);
      topics = { ...frame.topics, [MISTAKE]: "Your own mistakes" };
      if (!byId("topic").children.length)
        byId("topic").append(...Object.entries(topics).map(([value, title]) => new Option(title, value)));
      pose(frame.task);
      if (topic === MISTAKE && !id)
        setLine("feedback", "You have no mistakes to put right. Those of your games come back here.");
    } catch (error) {
      const isUnknown = ["bad_request", "impossible_board"].includes(codeOf(error)) && (id || topic !== "lines");
      if (isUnknown) return begin("lines", null);
      complain(error, byId("board"));
    }
  }

  /** @param {string} cell */
  function pick(cell) {
    if (!task) return void resume();
    if (verdict?.board || checking) return;
    [picked, verdict] = [picked.includes(cell) ? picked.filter((each) => each !== cell) : [...picked, cell], null];
    if (picked.length === task.pick) return submit();
    announce(`${cell} ${picked.includes(cell) ? "picked" : "dropped"}.`);
    draw();
  }

  /** Where the person was, unless the address names another topic. */
  function resume() {
    const [saved, named] = [progress().task, location.hash.slice(1)];
    return saved && [topicOf(saved), ""].includes(named) ? begin(topicOf(saved), saved) : begin(named || "lines");
  }

  const board = new Board(byId("board"), (cell, button) => attempt(button, () => pick(cell)));
  onClick({
    submit,
    next() {
      if (!verdict) return;
      const mistake = verdict.correct && nextMistake(topicOf(verdict.task.id), task?.board);
      const place = verdict.correct && task?.theme === MISTAKE && progress().place;
      if (mistake) begin(MISTAKE, mistake);
      else if (place && topicOf(place) !== "mixed") begin(topicOf(place), place);
      else pose(verdict.task);
    },
    explain() {
      if (!verdict?.explanation) return;
      const { why, board: text, sketch } = verdict.explanation;
      verdict = { ...verdict, message: why, board: text, sketch, explanation: null };
      announce(why);
      draw();
    },
    fix: () => void begin(MISTAKE),
    clear: () => dialog("confirm-clear").showModal(),
    "keep-progress": () => dialog("confirm-clear").close(),
    "really-clear"() {
      dialog("confirm-clear").close();
      clearProgress();
      begin("lines");
    },
  });
  byId("topic").addEventListener("change", () => begin(field("topic").value));
  resume();
}
