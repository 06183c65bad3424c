// The host's controls: the way in, the start position, rounds, latecomers and the end.

import { t } from "../language.js";
import { dueOn, OTHER } from "../net/notation.js";
import { codeOf } from "../net/socket.js";
import { attempt, confirmThen, onClick, wireCopying } from "../ui/controls.js";
import { byId, dialog, field, setText, setVisible, showText, verbatim } from "../ui/dom.js";
import { IS_LOCAL, qrCode, shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { whoIsOffline } from "./words.js";

/** The way in, for the host to show. It fills the page before the first round, and afterwards is one press away. */
export class Door {
  #known;

  /** @param {import("../net/tournament-client.js").TournamentClient} tournament */
  constructor(tournament) {
    this.#known = tournament.known;
    wireCopying("copy-link", "link");
    onClick({
      "show-door": () => dialog("large-door").showModal(),
      entry: () => tournament.act("set_entry", { open: !this.#known.standing?.open }),
    });
  }

  draw() {
    const { standing, role } = this.#known;
    if (!standing) return;
    const [isShown, isLobby] = [role === "host" && standing.status !== "finished", standing.status === "open"];
    setVisible({ door: isShown, "show-door": isShown && !isLobby, "is-closed": !standing.open });
    if (!isShown) return dialog("large-door").close();
    const holder = isLobby ? byId("lobby-door") : dialog("large-door");
    if (!holder.contains(byId("door"))) holder.prepend(byId("door"));
    // Translators: entry is whether new players can join the tournament. This and "Open entry" are commands.
    setText("entry", standing.open ? t("Close entry") : t("Open entry"));
    if (!field("link").value) this.#fill(standing.code);
  }

  /** @param {string} code */
  #fill(code) {
    field("link").value = shared(`/t/${code}`);
    byId("qr").setAttribute("src", qrCode(`/t/${code}`));
    // As someone would copy it from the screen.
    const address = verbatim(field("link").value.replace("https://", ""));
    // Translators: "this" is a QR code.
    setText("address", t("Scan this, or go to {address}", { address }));
    for (const id of ["code", "small-code"]) setText(id, code);
    if (!IS_LOCAL) return;
    const option = verbatim("--host 0.0.0.0");
    showText(
      "local-only",
      t(
        "This address works only on this computer. Start the server with {option}, and host from the address that it prints.",
        { option },
      ),
    );
  }
}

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
 * A start as the players will see it. X moves first in every room, so an O-first position's marks are exchanged.
 * @param {import("../saved/tournaments.js").ChosenStart} start
 */
function preview({ board, first }) {
  const played = first === "X" ? board : board.replace(/[XO]/g, (mark) => OTHER[/** @type {Mark} */ (mark)]);
  return [thumbnail(played, {}), t("{mark} to move", { mark: dueOn(played, "X") })];
}

class StartChoice {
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

/** @param {Standing} standing */
const latecomers = ({ players, pairings }) =>
  players.filter(({ player, online }) => online && !pairings.some((each) => each.players.includes(player)));

export class HostControls {
  #tournament;
  #start;

  /**
   * @param {import("../net/tournament-client.js").TournamentClient} tournament
   * @param {import("../net/room-client.js").RoomClient} client
   * @param {string} code
   */
  constructor(tournament, client, code) {
    this.#tournament = tournament;
    this.#start = new StartChoice(tournament.saved, client, code);
    byId("report").setAttribute("href", `t/${code}?report`);
    onClick({
      "start-round": () => this.#startRound(),
      "pair-late": () => tournament.act("pair_latecomers", { round: this.#round }),
      end: () => {
        // The round that the host is asked about may be over by the time that they answer.
        const round = this.#round;
        confirmThen("end", () => tournament.act("end_round", { round }));
      },
      finish: () => confirmThen("finish", () => tournament.act("finish_tournament")),
      delete: () => confirmThen("delete", () => tournament.act("delete_tournament")),
    });
  }

  get #round() {
    return this.#tournament.known.standing?.round ?? 0;
  }

  async #startRound() {
    const [{ chosen }, round] = [this.#start, this.#round + 1];
    try {
      await this.#tournament.act("start_round", {
        round,
        start: chosen && { board: chosen.board, first: chosen.first },
      });
    } catch (error) {
      // Another of the host's tabs may have been quicker.
      if (codeOf(error) !== "stale" || this.#round < round) throw error;
    }
  }

  draw() {
    const { known, ended, isLive } = this.#tournament;
    const [{ standing }, isHost] = [known, known.role === "host" && !ended];
    if (!standing) return;
    const [playing, over] = [isHost && standing.status === "playing", standing.status === "finished"];
    const [canStart, late] = [isHost && !playing && !over, playing ? latecomers(standing).length : 0];
    const asking = { end: playing, finish: isHost && !over && standing.round > 0, delete: isHost };
    setVisible({
      ...asking,
      "host-controls": isHost,
      "start-round": canStart,
      "start-choice": canStart,
      "pair-late": late,
      "finish-early": playing,
      report: standing.round > 0,
    });
    for (const [id, applies] of Object.entries(asking)) if (!applies) dialog(`confirm-${id}`).close();
    // Pairing goes by who is online, which a page that has lost the server does not know.
    for (const id of ["start-round", "pair-late"]) field(id).disabled = !isLive;
    const players = standing.players.filter(({ left }) => !left);
    showText("absent", canStart && isLive && whoIsOffline(players));
    byId("absent").classList.toggle(
      "alert",
      players.some(({ online }) => !online),
    );
    setText("start-round", t("Start round {round}", { round: standing.round + 1 }));
    // Translators: a button that gives opponents to those who came after the round began.
    setText("pair-late", t("Add late players ({number})", { number: late }));
    this.#start.draw();
  }
}
