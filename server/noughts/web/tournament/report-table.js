// A report as a table of players, for the page and for a spreadsheet.
import { KINDS } from "../coach/review.js";
import { MARKS, OTHER } from "../net/marks.js";
import { shared } from "../ui/site.js";
import { outcome } from "../ui/words.js";

// It is longer than a name can be, so no player can pass for it.
const BOT = "the server's own Easy bot";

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
      against: nameOf(OTHER[mark]) ?? BOT,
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

/** @param {boolean} hasRealNames @returns {Column[]} */
export function columns(hasRealNames) {
  /** @type {Column[]} */
  const realName = hasRealNames ? [["Real name", ({ real_name }) => real_name ?? ""]] : [];
  /** @type {Column[]} */
  const mistakes = Object.entries(KINDS).map(([kind, heading]) => [heading, (row) => row.mistakes[kind] ?? 0]);
  return [
    ["Place", ({ rank }) => rank ?? "left"],
    ["Name", ({ name }) => name],
    ...realName,
    ["Points", ({ points }) => points],
    ["Won", tally("win")],
    ["Drawn", tally("draw")],
    ["Lost", tally("loss")],
    ["Moves", ({ moves }) => moves],
    ["Accuracy %", ({ accuracy }) => (typeof accuracy === "number" ? Math.round(accuracy * 100) : "")],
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
    `Round ${round} game ${number}`,
    (row) => {
      const game = gamesIn(row, round)[number - 1];
      return game ? shared(game.link) : "";
    },
  ];
  /** @param {number} round @returns {Column} */
  const opponent = (round) => [`Round ${round} opponent`, (row) => gamesIn(row, round)[0]?.against ?? ""];
  /** @type {Column[]} */
  const all = [
    ["Title", () => report.title ?? ""],
    ["Date", () => report.date ?? ""],
    ...columns(true),
    ...rounds.flatMap((round) => [opponent(round), link(round, 1), link(round, 2)]),
  ];
  return [all.map(([heading]) => heading), ...rowsOf(report).map((row) => all.map(([, cell]) => cell(row)))];
}
