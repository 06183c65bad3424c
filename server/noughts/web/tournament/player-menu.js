// What the host can do about one player. The name may be the trouble, so it is only ever shown small.

import { sentences, t } from "../language.js";
import { complain, onClick, onSubmit, withdrawComplaint } from "../ui/controls.js";
import { byId, dialog, field, setRows, setText, setVisible, showText } from "../ui/dom.js";
import { nameInText, shownName } from "../ui/words.js";

const STEPS = ["player-choices", "player-name", "player-place", "player-removal"];

export class PlayerMenu {
  #tournament;
  #player = 0;

  /** @param {import("../net/tournament-client.js").TournamentClient} tournament */
  constructor(tournament) {
    this.#tournament = tournament;
    onClick({
      "new-nickname": () => this.#act("rename_player"),
      "type-name": () => this.#show("player-name"),
      "give-place": () => this.#show("player-place"),
      remove: () => this.#show("player-removal"),
      "really-remove": () => this.#act("remove_player"),
    });
    field("newcomer").onchange = () => this.draw();
    onSubmit("player-name", () => this.#act("rename_player", { name: field("typed-name").value }));
    onSubmit("player-place", () => this.#act("restore_player", { newcomer: Number(field("newcomer").value) }));
  }

  /** @param {number} player */
  open(player) {
    this.#player = player;
    field("typed-name").value = "";
    dialog("player-menu").showModal();
    field("newcomer").value = "";
    this.draw();
    this.#show("player-choices");
  }

  draw() {
    const { standing, role } = this.#tournament.known;
    const player = standing?.players.find((each) => each.player === this.#player);
    const isOpen = dialog("player-menu").open && role === "host" && standing && player;
    setText("menu-name", isOpen ? shownName(player.name) : "");
    if (!isOpen) return dialog("player-menu").close();
    const newcomers = standing.players.filter((each) => each.player > player.player && !each.left);
    const options = newcomers
      .sort((a, b) => b.player - a.player)
      .map((each) => Object.assign(new Option(shownName(each.name), String(each.player)), { translate: false }));
    const chosen = field("newcomer").value;
    setRows(byId("newcomer"), [new Option(t("Choose…"), ""), ...options]);
    field("newcomer").value = chosen;
    const newcomer = newcomers.find((each) => String(each.player) === chosen);
    const warning = sentences(
      !newcomers.length && t("Nobody has joined since this player did."),
      player.online && t("This player is still online, and would lose their place."),
      newcomer?.points && t("{name} already has points, which would be lost.", { name: nameInText(newcomer.name) }),
    );
    showText("place-warning", warning);
  }

  /** @param {string} step */
  #show(step) {
    setVisible(Object.fromEntries(STEPS.map((each) => [each, each === step])));
    /** @type {HTMLElement} */ (byId(step).querySelector("input, select, button")).focus();
  }

  /**
   * The menu closes at once, and is free for another player while this request waits.
   * @param {import("../net/tournament-changes.js").TournamentRequest} type
   */
  #act(type, fields = {}) {
    dialog("player-menu").close();
    withdrawComplaint();
    this.#tournament
      .act(type, { player: this.#player, ...fields })
      .catch((error) => complain(error, byId("host-controls") ?? byId("status")));
  }
}
