// The host's controls: rounds, where they start from, entry, and the end.

import { codeOf } from "../net/socket.js";
import { dueOn } from "../ui/cells.js";
import { attempt, confirming, onClick } from "../ui/controls.js";
import { byId, dialog, field, keepingFocus, setText, setVisible, setWords } from "../ui/dom.js";
import { thumbnail } from "../ui/sketch.js";

const THEMES = {
  opening: "Answer the opening",
  "stop-fork": "Stop a fork",
  fork: "Make a fork",
  block: "Block",
  win: "Win now",
};
const STARTS = { "": "From the empty board", ...THEMES, own: "Your own position", solver: "Choose on the solver…" };

export class HostControls {
  #tournament;
  #client;
  #code;
  #removing = 0;
  /** The round that the host was asked about, which may be over by the time that they answer. */
  #ending = 0;

  /**
   * @param {import("../net/tournament-client.js").TournamentClient} tournament
   * @param {import("../net/room-client.js").RoomClient} client
   * @param {string} code
   */
  constructor(tournament, client, code) {
    this.#tournament = tournament;
    this.#client = client;
    this.#code = code;
    const round = () => tournament.known.standing?.round ?? 0;
    byId("start").append(...Object.entries(STARTS).map(([value, words]) => new Option(words, value)));
    // Going to the solver would lose a token that is only in this page.
    if (!tournament.saved.isStored(code)) byId("start").querySelector('[value="solver"]')?.remove();
    byId("start").addEventListener("change", () => attempt(byId("start"), () => this.#choose(field("start").value)));
    byId("report").setAttribute("href", `t/${code}?report`);
    onClick({
      "start-round": () => {
        const start = this.#start && { board: this.#start.board, first: this.#start.first };
        return tournament.act("start_round", { round: round() + 1, start }).catch((error) => {
          // Another of the host's tabs was quicker.
          if (codeOf(error) !== "stale") throw error;
        });
      },
      "another-start": () => this.#choose(this.#start?.topic === "own" ? "solver" : field("start").value),
      end: () => {
        this.#ending = round();
        dialog("confirm-end").showModal();
      },
      "really-end": confirming("end", () => tournament.act("end_round", { round: this.#ending })),
      entry: () => tournament.act("set_entry", { open: !tournament.known.standing?.open }),
      finish: () => dialog("confirm-finish").showModal(),
      "really-finish": confirming("finish", () => tournament.act("finish_tournament")),
      "really-remove": confirming("remove", () => tournament.act("remove_player", { player: this.#removing })),
    });
  }

  get #start() {
    return this.#tournament.saved.get(this.#code)?.start ?? null;
  }

  /** @param {Entrant} player */
  askToRemove({ player, name }) {
    this.#removing = player;
    setText(byId("removing"), name);
    dialog("confirm-remove").showModal();
  }

  /** @param {string} topic */
  async #choose(topic) {
    if (topic === "solver") return location.assign("solve");
    const task = topic in THEMES && (await this.#client.query({ type: "practice", topic })).task;
    this.#tournament.saved.update(this.#code, {
      start: task ? { board: task.board, first: "X", turn: dueOn(task.board, "X"), topic } : null,
    });
    this.draw();
  }

  draw() {
    const [{ standing, ticket }, start] = [this.#tournament.known, this.#start];
    if (!standing || !ticket?.host) return;
    const [playing, over] = [standing.status === "playing", standing.status === "finished"];
    const visible = {
      "start-round": !playing && !over,
      "start-choice": !playing && !over,
      "another-start": Boolean(start),
      end: playing,
      entry: !over,
      finish: !over && standing.round > 0,
      report: standing.round > 0,
    };
    keepingFocus(() => {
      setVisible(visible);
      if (!playing) dialog("confirm-end").close();
    });
    setWords(byId("start-round"), `Start round ${standing.round + 1}`);
    setWords(byId("entry"), standing.open ? "Close entry" : "Open entry");
    const picture = byId("start-picture");
    if (picture.dataset.start === JSON.stringify(start)) return;
    picture.dataset.start = JSON.stringify(start);
    picture.replaceChildren(...(start ? [thumbnail(start.board, {}), `${start.turn} to move`] : []));
    byId("start")
      .querySelector('[value="own"]')
      ?.toggleAttribute("disabled", start?.topic !== "own");
    field("start").value = start?.topic ?? "";
  }
}
