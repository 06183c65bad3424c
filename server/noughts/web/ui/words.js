// The words that several pages share: players' names, times and the endings of games.
import { t } from "../language.js";
import { MARKS, OTHER } from "../net/notation.js";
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

/** A name as it is shown: one that nobody chose is in the reader's language. @param {string} name */
export function shownName(name) {
  const [own, namesake = ""] = name.split(NAMESAKE);
  const number = /^Player (\d+)$/.exec(own)?.[1];
  return (number ? t("Player {number}", { number }) : (GIVEN.get(own) ?? own)) + namesake;
}

/** A name for a blank in a sentence. @param {string} name */
export const nameInText = (name) => verbatim(shownName(name));

/**
 * The elements of a player's name and badge. A name is only ever text, so it cannot imitate the badge.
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

/** @param {string} text */
const unbroken = (text) => text.replaceAll(" ", "\u00a0");

/** @param {number} ms */
export const seconds = (ms) =>
  // Translators: a countdown, with the short sign for seconds. It fills the blank {time} in other messages.
  unbroken(t("{seconds} s", { seconds: verbatim(String(Math.max(0, Math.ceil(ms / 1000)))) }));

/** The face of a clock. @param {number | null} ms Null if it is not known. */
export function clock(ms) {
  if (ms === null) return "–:––";
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const whole = Math.floor(ms / 1000);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {TimeControl | null} [control] */
export function timeControl(control) {
  if (!control) return t("No clock");
  const { initial, increment } = control;
  const minutes = initial / 60;
  // Translators: a game's clock: the minutes that each player has, and the seconds that each move adds.
  if (Number.isInteger(minutes)) return unbroken(t("{minutes} min + {increment} s a move", { minutes, increment }));
  return unbroken(t("{seconds} s + {increment} s a move", { seconds: initial, increment }));
}

/** Short facts, side by side. @param {(string | false | null | undefined)[]} each */
export const facts = (...each) => each.filter(Boolean).join(" · ");

/** A game's outcome for the reader. To a spectator, anyone's win is a win. @param {Result} result @param {Me} me */
export const outcome = ({ winner }, me) => (!winner ? "draw" : me && winner !== me ? "loss" : "win");

/** @type {Record<string, string>} */
const DRAWS = {
  agreement: t("Draw by agreement"),
  full_board: t("Draw: the board is full"),
  round_ended: t("Draw: the host ended the round"),
};

/**
 * The heading of a game that is no longer its room's, as in a review.
 * @param {{result: Result | null, players?: Partial<Record<Mark, string>>}} game @param {Me} me
 */
export function ending({ result, players = {} }, me = null) {
  /** @param {Mark} mark */
  const player = (mark) => (players[mark] ? `${nameInText(players[mark])} (${mark})` : mark);
  const both = !me && (players.X || players.O) && t("{x} v {o}", { x: player("X"), o: player("O") });
  if (!result) return facts(both, t("An unfinished game"));
  if (!result.winner) return facts(both, DRAWS[result.reason] ?? t("Draw"));
  const [winner, loser] = [result.winner, OTHER[result.winner]].map(player);
  /** The headings for the winner, the loser and a spectator. @type {Record<string, string[]>} */
  const headings = {
    resignation: [
      // Translators: {winner} and {loser} are each a mark, or a name with its mark: "X" or "Ann (X)".
      t("You win: {loser} resigned", { loser }),
      t("{winner} wins: you resigned", { winner }),
      t("{winner} wins: {loser} resigned", { winner, loser }),
    ],
    timeout: [
      t("You win: {loser} ran out of time", { loser }),
      t("{winner} wins: you ran out of time", { winner }),
      t("{winner} wins: {loser} ran out of time", { winner, loser }),
    ],
    abandoned: [
      t("You win: {loser} left the game", { loser }),
      t("{winner} wins: you left the game", { winner }),
      t("{winner} wins: {loser} left the game", { winner, loser }),
    ],
  };
  const reader = me ? Number(me !== result.winner) : 2;
  return headings[result.reason]?.[reader] ?? (reader ? t("{name} wins", { name: winner }) : t("You win"));
}
