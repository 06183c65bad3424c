// A player's name on show.
import { t } from "../language.js";
import { MARKS } from "../net/marks.js";
import { around, element, verbatim } from "./dom.js";

const NAMESAKE = /(?= \(\d+\)$)/;

/** The names that the server gives. They are stored like any other, and so are the same on the wire for all. */
const GIVEN = new Map([
  // Translators: the name of a player who gave none.
  ["Anonymous", t("Anonymous")],
  // Translators: a player's name: the computer opponent that makes mistakes.
  ["Easy bot", t("Easy bot")],
  // Translators: a player's name: the computer opponent that never loses.
  ["Perfect bot", t("Perfect bot")],
]);

/** A name that nobody chose is shown in the reader's language. @param {string} name */
export function shownName(name) {
  const [own, namesake = ""] = name.split(NAMESAKE);
  const number = /^Player (\d+)$/.exec(own)?.[1];
  return (number ? t("Player {number}", { number }) : (GIVEN.get(own) ?? own)) + namesake;
}

/** A name for a blank in a sentence. @param {string} name */
export const nameInText = (name) => verbatim(shownName(name));

/**
 * A name is only ever text, so it cannot imitate the badge.
 * @param {{name: string, bot?: string | null, program?: boolean}} player
 */
export function named({ name, bot, program }) {
  // The number that tells two namesakes apart must show when the name is cut short.
  const parts = shownName(name)
    .split(NAMESAKE)
    .map((textContent, index) =>
      Object.assign(element("bdi", index ? "namesake" : "name"), { textContent, translate: false }),
    );
  const badge = badgeOf({ bot, program });
  return badge ? [...parts, element("span", "", " ", element("span", "badge", badge))] : parts;
}

/** The word on a player's badge. A person has none. @param {{bot?: string | null, program?: boolean}} player */
export function badgeOf({ bot, program }) {
  // Translators: a small badge beside the name of one of the server's own computer players.
  if (bot) return t("bot");
  // Translators: a small badge beside the name of a player that is someone's computer program.
  return program ? t("program") : "";
}

/** The names of a room's players. @param {State} state */
export function playersOf({ players }) {
  const [first, second] = MARKS.flatMap((mark) => players[mark] ?? []);
  // Translators: two players' names. "v" is "versus".
  return second ? around(t("{first} v {second}"), { first: named(first), second: named(second) }) : named(first);
}
