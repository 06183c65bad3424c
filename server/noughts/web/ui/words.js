// The words that several pages share. Each sentence is whole, so that it can be translated.
import { OTHER } from "../net/marks.js";
import { verbatim } from "./dom.js";

/** The reader's mark, or null for a spectator. @typedef {Mark | null} Me */

/** @param {number} ms */
export const seconds = (ms) => `${verbatim(String(Math.max(0, Math.ceil(ms / 1000))))}\u00a0s`;

/** @param {number | null} ms Null if it is not known. */
export function clock(ms) {
  if (ms === null) return "–:––";
  if (ms < 10_000) return `0:0${(Math.floor(ms / 100) / 10).toFixed(1)}`;
  const whole = Math.floor(ms / 1000);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** @param {{time_control?: TimeControl | null}} state */
export function timeControl({ time_control: control }) {
  if (!control) return "No clock";
  const { initial, increment } = control;
  const minutes = initial / 60;
  const text = Number.isInteger(minutes) ? `${minutes} min + ${increment} s` : `${initial} s + ${increment} s`;
  return text.replaceAll(" ", "\u00a0");
}

/** Short facts, side by side. @param {(string | false | null | undefined)[]} each */
export const facts = (...each) => each.filter(Boolean).join(" · ");

/** To a spectator, anyone's win is a win. @param {Result} result @param {Me} me */
export const outcome = ({ winner }, me) => (!winner ? "draw" : me && winner !== me ? "loss" : "win");

/** @type {Record<string, string>} */
const DRAWS = {
  agreement: "Draw by agreement",
  full_board: "Draw: the board is full",
  round_ended: "Draw: the host ended the round",
};

/**
 * The heading of a game that is no longer its room's, as in a review.
 * @param {{result: Result | null, players?: Partial<Record<Mark, string>>}} game @param {Me} me
 */
export function ending({ result, players = {} }, me = null) {
  if (!result) return "An unfinished game";
  if (!result.winner) return DRAWS[result.reason] ?? "Draw";
  const [winner, loser] = [result.winner, OTHER[result.winner]].map((mark) => {
    const name = players[mark];
    return name ? `${verbatim(name)} (${mark})` : mark;
  });
  /** For the winner, the loser and a spectator. @type {Record<string, string[]>} */
  const headings = {
    resignation: [`You win: ${loser} resigned`, `${winner} wins: you resigned`, `${winner} wins: ${loser} resigned`],
    timeout: [
      `You win: ${loser} ran out of time`,
      `${winner} wins: you ran out of time`,
      `${winner} wins: ${loser} ran out of time`,
    ],
    abandoned: [
      `You win: ${loser} abandoned the game`,
      `${winner} wins: you abandoned the game`,
      `${winner} wins: ${loser} abandoned the game`,
    ],
  };
  const reader = me ? Number(me !== result.winner) : 2;
  return headings[result.reason]?.[reader] ?? (reader ? `${winner} wins` : "You win");
}
