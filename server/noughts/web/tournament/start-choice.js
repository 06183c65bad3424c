// The position from which the host's next round starts.
import { t } from "../language.js";
import { OTHER } from "../net/marks.js";
import { dueOn } from "../ui/cells.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, field } from "../ui/dom.js";
import { thumbnail } from "../ui/sketch.js";

const THEMES = {
  // Translators: this and the next four are kinds of position from which a round can start.
  opening: t("Answer the first move"),
  "stop-fork": t("Stop a fork"),
  fork: t("Make a fork"),
  block: t("Block"),
  win: t("Win now"),
};
const STARTS = {
  "": t("From the empty board"),
  ...THEMES,
  own: t("Your own position"),
  solver: t("Choose on the solver…"),
};

/**
 * As the players will see it: X moves first in every room, so the marks of an O-first position are exchanged.
 * @param {import("../saved/tournaments.js").ChosenStart} start
 */
function preview({ board, first }) {
  const played = first === "X" ? board : board.replace(/[XO]/g, (mark) => OTHER[/** @type {Mark} */ (mark)]);
  return [thumbnail(played, {}), t("{mark} to move", { mark: dueOn(played, "X") })];
}

export class StartChoice {
  #saved;
  #client;
  #code;

  /**
   * @param {import("../saved/tournaments.js").SavedTournaments} saved
   * @param {import("../net/room-client.js").RoomClient} client @param {string} code
   */
  constructor(saved, client, code) {
    this.#saved = saved;
    this.#client = client;
    this.#code = code;
    byId("start").append(...Object.entries(STARTS).map(([value, words]) => new Option(words, value)));
    // Going to the solver would lose a token that is only in this page.
    if (!saved.isStored(code)) byId("start").querySelector('[value="solver"]')?.remove();
    byId("start").addEventListener("change", () => attempt(byId("start"), () => this.#choose(field("start").value)));
    onClick({ "another-start": () => this.#choose(this.chosen?.topic === "own" ? "solver" : field("start").value) });
  }

  get chosen() {
    return this.#saved.get(this.#code)?.start ?? null;
  }

  draw() {
    const [start, picture] = [this.chosen, byId("start-picture")];
    if (picture.dataset.start === JSON.stringify(start)) return;
    picture.dataset.start = JSON.stringify(start);
    picture.replaceChildren(...(start ? preview(start) : []));
    byId("another-start").hidden = !start;
    byId("start")
      .querySelector('[value="own"]')
      ?.toggleAttribute("disabled", start?.topic !== "own");
    field("start").value = start?.topic ?? "";
  }

  /** @param {string} topic */
  async #choose(topic) {
    if (topic === "solver") return location.assign("solve");
    const task = topic in THEMES && (await this.#client.query({ type: "practice", topic })).task;
    this.#saved.update(this.#code, { start: task ? { board: task.board, first: "X", topic } : null });
    this.draw();
  }
}
