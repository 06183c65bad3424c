// The words that several pages share.
import { t } from "../language.js";
import { OTHER } from "../net/marks.js";
import { verbatim } from "./dom.js";
import { nameInText } from "./names.js";

/** The reader's mark, or null for a spectator. @typedef {Mark | null} Me */

/** @param {string} text */
const unbroken = (text) => text.replaceAll(" ", "\u00a0");

/** @param {number} ms */
export const seconds = (ms) =>
  // Translators: a countdown, with the short sign for seconds. It fills the blank {time} in other messages.
  unbroken(t("{seconds} s", { seconds: verbatim(String(Math.max(0, Math.ceil(ms / 1000)))) }));

/** @param {number | null} ms Null if it is not known. */
export function clock(ms) {
  if (ms === null) return "–:––";
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const whole = Math.floor(ms / 1000);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {{time_control?: TimeControl | null}} state */
export function timeControl({ time_control: control }) {
  if (!control) return t("No clock");
  const { initial, increment } = control;
  const minutes = initial / 60;
  // Translators: a game's clock: the minutes that each player has, and the seconds that each move adds.
  if (Number.isInteger(minutes)) return unbroken(t("{minutes} min + {increment} s a move", { minutes, increment }));
  return unbroken(t("{seconds} s + {increment} s a move", { seconds: initial, increment }));
}

/** Short facts, side by side. @param {(string | false | null | undefined)[]} each */
export const facts = (...each) => each.filter(Boolean).join(" · ");

/** To a spectator, anyone's win is a win. @param {Result} result @param {Me} me */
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
