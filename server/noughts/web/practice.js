// Exercises and puzzles. The server sets each task and checks each answer.
import { Board } from "./board.js";
import { announce, attempt, byId, keepingFocus, onClick, reveal, setLine, setText, showPage } from "./dom.js";
import { showReview } from "./review.js";

export function practicePage(link) {
  showPage("practice", "Practice · noughts");
  let task = null;
  let picked = [];
  // A verdict that stays on show until the person goes on.
  let paused = null;

  function draw() {
    keepingFocus(() => {
      setText(byId("status"), task.title);
      setText(byId("prompt"), paused?.review ? paused.message : task.prompt);
      setText(byId("next"), paused?.correct === false ? "Try again" : "Next");
      byId("submit").classList.toggle("primary", picked.length > 0);
      setText(byId("submit"), picked.length ? "Check these cells" : "There are none");
      byId("submit").hidden = Boolean(paused) || task.pick !== null;
      byId("next").hidden = !paused;
      byId("review").hidden = true;
      const tags = Object.fromEntries(picked.map((cell) => [cell, "picked"]));
      board.show({ text: paused?.board ?? task.board, tags, inert: Boolean(paused) });
    });
  }

  function pose(next) {
    if (next.id !== task?.id) announce(`${next.title === task?.title ? "" : `${next.title}. `}${next.prompt}`);
    [task, picked, paused] = [next, [], null];
    byId("topic").value = task.id.split(":")[0];
    history.replaceState(null, "", `#${byId("topic").value}`);
    draw();
  }

  async function submit() {
    const answer = picked.join(" ");
    picked = [];
    const verdict = await link.query({ type: "answer", task: task.id, answer }).finally(draw);
    setLine("feedback", verdict.review ? null : verdict.message);
    byId("feedback").className = `card ${{ true: "right", false: "wrong" }[verdict.correct] ?? ""}`;
    announce(verdict.message);
    if (!verdict.review) reveal("feedback");
    if (!verdict.board) return pose(verdict.task);
    paused = verdict;
    draw();
    if (verdict.review) showReview(byId("review"), board, verdict.review, verdict.review.moves.length - 1);
    else byId("next").focus();
  }

  async function begin(topic) {
    const frame = await link.query({ type: "practice", topic });
    setText(byId("rules"), frame.rules);
    if (!task) byId("topic").append(...Object.entries(frame.topics).map(([value, title]) => new Option(title, value)));
    setLine("feedback", null);
    pose(frame.task);
  }

  const board = new Board(byId("board"), attempt(async (cell) => {
    if (!task) return begin("lines");
    if (paused) return;
    picked = picked.includes(cell) ? picked.filter((each) => each !== cell) : [...picked, cell];
    if (picked.length === task.pick) return submit();
    announce(`${cell} ${picked.includes(cell) ? "picked" : "dropped"}.`);
    draw();
  }));

  onClick({
    submit,
    next() {
      setLine("feedback", null);
      pose(paused.task);
    },
  });
  byId("topic").addEventListener("change", attempt(() => begin(byId("topic").value)));
  attempt(() => begin(location.hash.slice(1) || "lines").catch(() => begin("lines")))();
}
