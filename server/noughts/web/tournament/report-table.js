// A report as a table of players, for the page and for a spreadsheet.

import { KINDS } from "../coach/review.js";
import { t, tc } from "../language.js";
import { MARKS, OTHER } from "../net/marks.js";
import { shownName } from "../ui/names.js";
import { shared } from "../ui/site.js";
import { outcome } from "../ui/words.js";
import { LEFT } from "./words.js";

// Translators: an opponent in the report. It is long, so that no player's name can pass for it.
const BOT = t("the server's own Easy bot");

/** @typedef {{round: number, outcome: string, against: string, link: string}} OwnGame */
/** @typedef {ReportedPlayer & {games: OwnGame[]}} Row */
/** @typedef {[heading: string, cell: (row: Row) => string | number]} Column */

/** Best first, and then those who have left. @param {ReportFrame} report @returns {Row[]} */
export function rowsOf({ players, games }) {
  const names = new Map(players.map(({ player, name }) => [player, name]));
  /** @param {ReportedGame} game @param {Mark} mark */
  function asPlayed(game, mark) {
    const nameOf = (/** @type {Mark} */ side) => names.get(game[side] ?? 0);
    const sides = MARKS.map((side) => [side.toLowerCase(), nameOf(side) ?? ""]).filter(([, name]) => name);
    return {
      round: game.round,
      outcome: game.cause === "unplayed" ? "unplayed" : outcome(game.result, mark),
      against: shownName(nameOf(OTHER[mark]) ?? BOT),
      link: `${game.link}&${new URLSearchParams(sides)}`,
    };
  }
  return [...players.filter(({ rank }) => rank), ...players.filter(({ rank }) => !rank)].map((row) => ({
    ...row,
    games: games.flatMap((game) =>
      MARKS.filter((mark) => game[mark] === row.player).map((mark) => asPlayed(game, mark)),
    ),
  }));
}

/** @param {string} wanted @returns {Column[1]} */
const tally =
  (wanted) =>
  ({ games }) =>
    games.filter((each) => each.outcome === wanted).length;

export const NAME_COLUMN = 1;

/** @param {boolean} hasRealNames @returns {Column[]} */
export function columns(hasRealNames) {
  /** @type {Column[]} */
  const realName = hasRealNames ? [[t("Real name"), ({ real_name }) => real_name ?? ""]] : [];
  /** @type {Column[]} */
  const mistakes = Object.entries(KINDS).map(([kind, heading]) => [heading, (row) => row.mistakes[kind] ?? 0]);
  return [
    [tc("rank in the standings", "Place"), ({ rank }) => rank ?? LEFT],
    [t("Name"), ({ name }) => shownName(name)],
    ...realName,
    [t("Points"), ({ points }) => points],
    // Translators: this, "Drawn" and "Lost" are the headings of columns that count a player's games.
    [t("Won"), tally("win")],
    [t("Drawn"), tally("draw")],
    [t("Lost"), tally("loss")],
    [t("Moves"), ({ moves }) => moves],
    [t("Accuracy %"), ({ accuracy }) => (typeof accuracy === "number" ? Math.round(accuracy * 100) : "")],
    ...mistakes,
  ];
}

/** Every row has the title and the date, so that one week's rows can go under another's. @param {ReportFrame} report */
export function sheet(report) {
  const rounds = [...new Set(report.games.map(({ round }) => round))];
  /** @param {Row} row @param {number} round */
  const gamesIn = (row, round) => row.games.filter((game) => game.round === round);
  /** @param {number} round @param {number} number @returns {Column} */
  const link = (round, number) => [
    t("Round {round} game {number}", { round, number }),
    (row) => {
      const game = gamesIn(row, round)[number - 1];
      return game ? shared(game.link) : "";
    },
  ];
  /** @param {number} round @returns {Column} */
  const opponent = (round) => [t("Round {round} opponent", { round }), (row) => gamesIn(row, round)[0]?.against ?? ""];
  /** @type {Column[]} */
  const all = [
    [t("Title"), () => report.title],
    [t("Date"), () => report.date ?? ""],
    ...columns(true),
    ...rounds.flatMap((round) => [opponent(round), link(round, 1), link(round, 2)]),
  ];
  return [all.map(([heading]) => heading), ...rowsOf(report).map((row) => all.map(([, cell]) => cell(row)))];
}
