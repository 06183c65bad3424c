// The host's report, for the page and for a spreadsheet: the positions that went wrong most often, and each player's
// results and mistakes.

import { KINDS } from "../coach/review.js";
import { asText, LOCALE, t, tc } from "../language.js";
import { dueOn, MARKS, OTHER } from "../net/notation.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, element, listen, setText, setTitle, showPage, showText, verbatim } from "../ui/dom.js";
import { at, shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { facts, outcome, shownName } from "../ui/words.js";
import { csv } from "./csv.js";
import { outage } from "./view.js";
import * as words from "./words.js";
import { LEFT } from "./words.js";

// Translators: an opponent in the report. It is long, so that no player's name can pass for it.
const BOT = t("the server's own Easy bot");

/** @typedef {{round: number, outcome: string, against: string, link: string}} OwnGame */
/** @typedef {ReportedPlayer & {games: OwnGame[]}} Row */
/** @typedef {[heading: string, cell: (row: Row) => string | number]} Column */

/** Best first, and then those who have left. @param {ReportFrame} report @returns {Row[]} */
function rowsOf({ players, games }) {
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

const NAME_COLUMN = 1;

/** @param {boolean} hasRealNames @returns {Column[]} */
function columns(hasRealNames) {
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
function sheet(report) {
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

// A date with no time is read as UTC, and must be written so too.
const DATE = new Intl.DateTimeFormat(LOCALE, { dateStyle: "long", timeZone: "UTC" });
const ONLY_THE_HOST = t("Only the host can see the report, in a browser that has the host's link.");

/** @param {string} path @param {Child[]} children */
const link = (path, ...children) =>
  Object.assign(element("a", "", ...children), { href: at(path), target: "_blank", rel: "noopener" });

/** @param {ReportFrame} report */
function drawPlayers(report) {
  const hasRealNames = report.players.some(({ real_name }) => real_name);
  const shown = columns(hasRealNames);
  const bodies = rowsOf(report).map((row) => {
    const cells = shown.map(([, cell], index) =>
      element(index === NAME_COLUMN ? "th" : "td", "", verbatim(asText(cell(row)))),
    );
    if (hasRealNames) cells[NAME_COLUMN + 1].className = "real-name";
    const games = element("td", "", ...row.games.flatMap((game) => [link(game.link, words.playedGame(game)), " "]));
    games.colSpan = shown.length;
    return element("tbody", "", element("tr", "", ...cells), element("tr", "games", games));
  });
  const headings = element("tr", "", ...shown.map(([heading]) => element("th", "", heading)));
  byId("players").replaceChildren(element("thead", "", headings), ...bodies);
}

/** @param {ReportFrame} report @param {string} code */
function draw(report, code) {
  const positions = report.positions.map(({ board, kind, wrong, reached }) => {
    const turn = t("{mark} to move", { mark: dueOn(board, "X") });
    const caption = [
      element("strong", "", KINDS[kind] ?? t("A mistake")),
      " ",
      facts(turn, words.wrong(wrong, reached)),
    ];
    return element("li", "", link(`/solve?board=${board.replaceAll(".", "-")}`, thumbnail(board, {}), ...caption));
  });
  byId("positions").replaceChildren(...positions);
  showText("no-positions", !positions.length && t("Nobody has made a mistake yet."));
  byId("about-positions").hidden = !positions.length;
  drawPlayers(report);
  const [heading, date] = [
    t("Report: {title}", { title: verbatim(report.title || code) }),
    report.date && verbatim(DATE.format(new Date(report.date))),
  ];
  setText("status", heading);
  setTitle(facts(heading, report.date && verbatim(report.date)));
  showText("facts", facts(date, words.players(report.players.length), words.finishedGames(report.games.length)));
}

/** @param {ReportFrame} report @param {string} code */
function download(report, code) {
  const href = URL.createObjectURL(new Blob([csv(sheet(report))], { type: "text/csv" }));
  const name = `noughts ${report.title || code} ${report.date ?? ""}`.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-");
  Object.assign(element("a", ""), { href, download: `${name}.csv` }).click();
}

/** Paper has nothing to open, and the screen may be a projector, so the players' part is open only meanwhile. */
function openWhilePrinting() {
  const details = /** @type {HTMLDetailsElement} */ (byId("each-player"));
  listen(window, "beforeprint", () => {
    if (details.open) return;
    details.open = true;
    addEventListener("afterprint", () => details.removeAttribute("open"), { once: true });
  });
}

/** @param {import("../net/tournament-client.js").TournamentClient} tournament @param {string} code */
export function reportPage(tournament, code) {
  // Translators: a noun: the host's summary of a tournament.
  showPage("report", t("Report"));
  if (!tournament.saved.get(code)?.host) return showText("facts", ONLY_THE_HOST);
  const findings = byId("findings");
  /** @type {ReportedPlayer[] | null} */
  let reported = null;
  async function refresh() {
    const report = await tournament.connection.query({ type: "tournament_report" });
    reported = report.players;
    if (findings.isConnected) draw(report, code);
    return report;
  }
  listen(tournament, "change", () => {
    const { known, ended, placeNotice, isLive } = tournament;
    const isHost = known.role === "host";
    showText("offline", ended ?? placeNotice ?? outage(tournament));
    findings.hidden = !isHost;
    if (ended || placeNotice) showText("facts", null);
    const names = new Map(known.standing?.players.map(({ player, name }) => [player, name]));
    const isCurrent = reported?.every(({ player, name }) => names.get(player) === name);
    if (!isCurrent && isHost && isLive && byId("problem").hidden) attempt(byId("refresh"), refresh);
  });
  onClick({ refresh, print: () => window.print(), download: async () => download(await refresh(), code) });
  openWhilePrinting();
  tournament.publish();
}
