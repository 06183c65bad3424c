// Lists of rooms, each row a link.

import { MARKS } from "../net/marks.js";
import { element } from "./dom.js";
import { badgeOf } from "./words.js";

/**
 * A name is only ever text, so it cannot imitate the badge.
 * @param {{name: string, bot?: string | null, program?: boolean}} player
 */
export const named = (player) => [
  element("bdi", "name", player.name),
  ...(badgeOf(player) ? [" ", element("span", "badge", badgeOf(player))] : []),
];

/** A tournament's room is reached through the tournament. @param {State} state */
export const pathOf = ({ room, match }) => (match ? `t/${match.tournament}` : `r/${room}`);

/** @param {string} href @param {(Node | string)[]} title @param {string} detail @param {string} verb */
export function linkRow(href, title, detail, verb) {
  const link = element(
    "a",
    "",
    element("span", "", ...title, " ", element("small", "", detail)),
    " ",
    element("strong", "", verb),
  );
  link.setAttribute("href", href);
  return element("li", "", link);
}

/** @param {State} state @param {string} detail @param {string} verb */
export function roomRow(state, detail, verb) {
  const players = MARKS.flatMap((mark) => state.players[mark] ?? []).flatMap((player, index) => [
    ...(index ? [" v "] : []),
    ...named(player),
  ]);
  return linkRow(pathOf(state), players, detail, verb);
}

/**
 * Changes the list only if the rows differ, and keeps the focus on its room.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
export function fillList(list, rows) {
  if (rows.length === list.children.length && rows.every((row, index) => row.isEqualNode(list.children[index]))) return;
  const focused = list.querySelector("a:focus")?.getAttribute("href");
  list.replaceChildren(...rows);
  if (focused) ([...list.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused) ?? list).focus();
}
