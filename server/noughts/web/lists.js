// Lists of rooms, each row a link.
import { element } from "./dom.js";
import { MARKS } from "./place.js";

/** A name is only ever text, so it cannot imitate the badge. @param {Player} player */
const named = ({ name, bot }) => [element("bdi", "", name), ...(bot ? [" ", element("span", "badge", "bot")] : [])];

/** @param {State} state @param {string} detail @param {string} verb */
export function roomRow(state, detail, verb) {
  const players = MARKS.flatMap((mark) => state.players[mark] ?? []).flatMap((player, index) => [...(index ? [" v "] : []), ...named(player)]);
  const link = element("a", "", element("span", "", ...players, " ", element("small", "", detail)), " ", element("strong", "", verb));
  link.href = `/r/${state.room}`;
  return element("li", "", link);
}

/** Changes the list only if the rows differ, and keeps the focus on its room. @param {HTMLElement} list @param {HTMLElement[]} rows */
export function fillList(list, rows) {
  if (rows.length === list.children.length && rows.every((row, index) => row.isEqualNode(list.children[index]))) return;
  const focused = list.querySelector("a:focus")?.getAttribute("href");
  list.replaceChildren(...rows);
  if (focused) ([...list.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused) ?? list).focus();
}
