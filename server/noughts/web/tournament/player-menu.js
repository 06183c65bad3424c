// What the host can do about one player. The name may be the trouble, so it is only ever shown small.

import { sentences, t } from "../language.js";
import { tournament } from "../ui/clients.js";
import { complain, onClick, onSubmit, withdrawComplaint } from "../ui/controls.js";
import { byId, dialog, field, setRows, setText, setVisible, showText } from "../ui/dom.js";
import { nameInText, shownName } from "../ui/words.js";

const STEPS = ["player-choices", "player-name", "player-place", "player-removal"];

/** The number of the player whom the menu is about. */
let subject = 0;

/** @param {string} step */
function showStep(step) {
  setVisible(Object.fromEntries(STEPS.map((each) => [each, each === step])));
  /** @type {HTMLElement} */ (byId(step).querySelector("input, select, button")).focus();
}

/**
 * Sends a request about the player. The menu closes at once, and is free for another player while that waits.
 * @param {import("../net/tournament-changes.js").TournamentRequest} type
 */
function act(type, fields = {}) {
  dialog("player-menu").close();
  withdrawComplaint();
  tournament
    .act(type, { player: subject, ...fields })
    .catch((error) => complain(error, byId("host-controls") ?? byId("status")));
}

export function wirePlayerMenu() {
  onClick({
    "new-nickname": () => act("rename_player"),
    "type-name": () => showStep("player-name"),
    "give-place": () => showStep("player-place"),
    remove: () => showStep("player-removal"),
    "really-remove": () => act("remove_player"),
  });
  field("newcomer").onchange = drawPlayerMenu;
  onSubmit("player-name", () => act("rename_player", { name: field("typed-name").value }));
  onSubmit("player-place", () => act("restore_player", { newcomer: Number(field("newcomer").value) }));
}

/** @param {number} player */
export function openPlayerMenu(player) {
  subject = player;
  field("typed-name").value = "";
  dialog("player-menu").showModal();
  field("newcomer").value = "";
  drawPlayerMenu();
  showStep("player-choices");
}

export function drawPlayerMenu() {
  const { standing, role } = tournament.known;
  const player = standing?.players.find((each) => each.player === subject);
  const isOpen = dialog("player-menu").open && role === "host" && standing && player;
  setText("menu-name", isOpen ? shownName(player.name) : "");
  if (!isOpen) return dialog("player-menu").close();
  const newcomers = standing.players.filter((each) => each.player > subject && !each.left);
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
