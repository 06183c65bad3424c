// Exercises and puzzles. The server sets each task and checks each answer.
import { attempt, complain, onClick, showOutages } from "./actions.js";
import { Board, EMPTY } from "./board.js";
import { announce, byId, field, keepingFocus, reveal, setLine, setText, showPage } from "./dom.js";
import { showReview } from "./review.js";

/** @param {import("./client.js").Client} client */
export function practicePage(client) {
  showPage("practice", "Practice · noughts");
  showOutages(client);
  /** Null while a topic is being fetched. @type {Task | null} */
  let task = null;
  /** @type {string[]} */
  let picked = [];
  /** A verdict that stays on show until the person goes on. @type {Verdict | null} */
  let paused = null;
  let [checking, topic] = [false, ""];

  function draw() {
    keepingFocus(() => {
      setText(byId("status"), task?.title ?? "Practice");
      setText(byId("prompt"), paused?.review ? paused.message : (task?.prompt ?? "Loading…"));
      setText(byId("next"), paused?.correct === false ? "Try again" : "Next");
      byId("submit").classList.toggle("primary", picked.length > 0);
      setText(byId("submit"), picked.length ? "Check these cells" : "There are none");
      byId("submit").hidden = Boolean(paused) || task?.pick !== null;
      byId("next").hidden = !paused;
      byId("review").hidden = true;
      const tags = Object.fromEntries(picked.map((cell) => [cell, checking ? "checking" : "picked"]));
      board.show({ text: paused?.board ?? task?.board ?? EMPTY, tags, inert: !task || checking || Boolean(paused) });
    });
  }

  /** @param {Task} next */
  function pose(next) {
    if (next.id !== task?.id) announce(`${next.title === task?.title ? "" : `${next.title}. `}${next.prompt}`);
    [task, picked, paused, topic] = [next, [], null, next.id.split(":")[0]];
    field("topic").value = topic;
    history.replaceState(null, "", `#${topic}`);
    draw();
  }

  async function submit() {
    const asked = task;
    checking = true;
    setLine("feedback", null);
    draw();
    const verdict = await client.query({ type: "answer", task: asked?.id, answer: picked.join(" ") }).finally(() => {
      [checking, picked] = [false, []];
      draw();
    });
    if (task !== asked) return;
    setLine("feedback", verdict.review ? null : verdict.message);
    byId("feedback").className = `card ${verdict.correct === null ? "" : verdict.correct ? "right" : "wrong"}`;
    announce(verdict.message);
    if (!verdict.review) reveal("feedback");
    if (!verdict.board) return pose(verdict.task);
    paused = verdict;
    draw();
    if (verdict.review) showReview(byId("review"), board, verdict.review, verdict.review.moves.length - 1);
    else byId("next").focus();
  }

  /** @param {string} wanted */
  async function begin(wanted) {
    [task, picked, paused, topic] = [null, [], null, wanted];
    setLine("feedback", null);
    draw();
    const frame = await client.query({ type: "practice", topic: wanted });
    if (topic !== wanted) return;
    setText(byId("rules"), frame.rules);
    if (!byId("topic").children.length) byId("topic").append(...Object.entries(frame.topics).map(([value, title]) => new Option(title, value)));
    pose(frame.task);
  }

  /** @param {string} cell */
  function pick(cell) {
    if (!task) return begin(topic);
    if (paused || checking) return;
    picked = picked.includes(cell) ? picked.filter((each) => each !== cell) : [...picked, cell];
    if (picked.length === task.pick) return submit();
    announce(`${cell} ${picked.includes(cell) ? "picked" : "dropped"}.`);
    draw();
  }

  const board = new Board(byId("board"), (cell, button) => attempt(button, () => pick(cell)));
  /** @param {unknown} error */
  const failed = (error) => complain(error, byId("board"));
  onClick({
    submit,
    next() {
      setLine("feedback", null);
      if (paused) pose(paused.task);
    },
  });
  byId("topic").addEventListener("change", () => begin(field("topic").value).catch(failed));
  begin(location.hash.slice(1) || "lines").catch(() => begin("lines")).catch(failed);
}
