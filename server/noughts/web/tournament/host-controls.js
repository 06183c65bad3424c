// The host's controls: rounds, latecomers, and the end.

import { t } from "../language.js";
import { codeOf } from "../net/socket.js";
import { confirming, onClick } from "../ui/controls.js";
import { byId, dialog, field, setLine, setVisible, setWords } from "../ui/dom.js";
import { StartChoice } from "./start-choice.js";
import { whoIsOffline } from "./words.js";

/** @param {Standing} standing */
const latecomers = ({ players, pairings }) =>
  players.filter(({ player, online }) => online && !pairings.some((each) => each.players.includes(player)));

export class HostControls {
  #tournament;
  #start;
  /** The round that the host was asked about, which may be over by the time that they answer. */
  #ending = 0;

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
        this.#ending = this.#round;
        dialog("confirm-end").showModal();
      },
      "really-end": confirming("end", () => tournament.act("end_round", { round: this.#ending })),
      finish: () => dialog("confirm-finish").showModal(),
      "really-finish": confirming("finish", () => tournament.act("finish_tournament")),
      delete: () => dialog("confirm-delete").showModal(),
      "really-delete": confirming("delete", () => tournament.act("delete_tournament")),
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
    setLine("absent", canStart && isLive && whoIsOffline(players));
    byId("absent").classList.toggle(
      "alert",
      players.some(({ online }) => !online),
    );
    setWords(byId("start-round"), t("Start round {round}", { round: standing.round + 1 }));
    // Translators: a button that gives opponents to those who came after the round began.
    setWords(byId("pair-late"), t("Add late players ({number})", { number: late }));
    this.#start.draw();
  }
}
