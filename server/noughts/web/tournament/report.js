// The host's report, for the page and for a spreadsheet: the positions that went wrong most often, and each player's
// results and mistakes.

import { KINDS } from "../coach/review.js";
import { asText, LOCALE, t, tc, tn } from "../language.js";
import { dueOn, MARKS, OTHER } from "../net/notation.js";
import { linkInNewTab } from "../room/past-games.js";
import { tournament } from "../ui/clients.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, element, listen, setText, setTitle, showPage, showText, verbatim } from "../ui/dom.js";
import { shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { facts, nameInText, outcome, shownName } from "../ui/words.js";
import { csv } from "./csv.js";
import { LEFT, playerCount } from "./standings.js";
import { outage } from "./view.js";

// Translators: an opponent in the report. It is long, so that no player's name can pass for it.
const BOT = t("the server's own Easy bot");

/** @typedef {{round: number, outcome: string, against: string, link: string}} OwnGame */
/** @typedef {ReportedPlayer & {games: OwnGame[]}} Row */
/** @typedef {[heading: string, cell: (row: Row) => string | number]} Column */

/** The players' rows: the best first, and then those who have left. @param {ReportFrame} report @returns {Row[]} */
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
    games: games.flatMap((game) => MARKS.flatMap((mark) => (game[mark] === row.player ? asPlayed(game, mark) : []))),
  }));
}

/** @param {Row} row @param {string} wanted */
const tally = ({ games }, wanted) => games.filter((each) => each.outcome === wanted).length;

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
    [t("Won"), (row) => tally(row, "win")],
    [t("Drawn"), (row) => tally(row, "draw")],
    [t("Lost"), (row) => tally(row, "loss")],
    [t("Moves"), ({ moves }) => moves],
    [t("Accuracy %"), ({ accuracy }) => (typeof accuracy === "number" ? Math.round(accuracy * 100) : "")],
    ...mistakes,
  ];
}

/** The CSV's rows. Each has the title and the date, so that one week's can go under another's. @param {ReportFrame} report */
function sheet(report) {
  const rounds = [...new Set(report.games.map(({ round }) => round))];
  /** @param {number} round @returns {Column[]} */
  function ofRound(round) {
    const games = (/** @type {Row} */ row) => row.games.filter((game) => game.round === round);
    const links = (/** @type {Row} */ row) => games(row).map(({ link }) => shared(link));
    return [
      [t("Round {round} opponent", { round }), (row) => games(row)[0]?.against ?? ""],
      [t("Round {round} game {number}", { round, number: 1 }), (row) => links(row)[0] ?? ""],
      [t("Round {round} game {number}", { round, number: 2 }), (row) => links(row)[1] ?? ""],
    ];
  }
  /** @type {Column[]} */
  const all = [
    [t("Title"), () => report.title],
    [t("Date"), () => report.date ?? ""],
    ...columns(true),
    ...rounds.flatMap(ofRound),
  ];
  return [all.map(([heading]) => heading), ...rowsOf(report).map((row) => all.map(([, cell]) => cell(row)))];
}

// A date with no time is read as UTC, and must be written so too.
const DATE = new Intl.DateTimeFormat(LOCALE, { dateStyle: "long", timeZone: "UTC" });
const ONLY_THE_HOST = t("Only the host can see the report, in a browser that has the host's link.");

/** @param {OwnGame} game */
function playedGame({ round, outcome, against }) {
  const name = nameInText(against);
  // Translators: this and the next three are links in a player's row. R is short for round, and v for versus.
  if (outcome === "unplayed") return t("R{round} not played v {name}", { round, name });
  if (outcome === "draw") return t("R{round} drew v {name}", { round, name });
  return outcome === "win" ? t("R{round} won v {name}", { round, name }) : t("R{round} lost v {name}", { round, name });
}

/** @param {ReportFrame} report */
function drawPlayers(report) {
  const hasRealNames = report.players.some(({ real_name }) => real_name);
  const shown = columns(hasRealNames);
  const bodies = rowsOf(report).map((row) => {
    const cells = shown.map(([, cell], index) =>
      element(index === NAME_COLUMN ? "th" : "td", "", verbatim(asText(cell(row)))),
    );
    if (hasRealNames) cells[NAME_COLUMN + 1].className = "real-name";
    const games = element("td", "", ...row.games.flatMap((game) => [linkInNewTab(game.link, playedGame(game)), " "]));
    games.colSpan = shown.length;
    return element("tbody", "", element("tr", "", ...cells), element("tr", "games", games));
  });
  const headings = element("tr", "", ...shown.map(([heading]) => element("th", "", heading)));
  byId("players").replaceChildren(element("thead", "", headings), ...bodies);
}

/** @param {ReportFrame} report @param {string} code */
function draw(report, code) {
  const positions = report.positions.map(({ board, kind, wrong: mistakes, reached }) => {
    const turn = t("{mark} to move", { mark: dueOn(board, "X") });
    // Translators: under a position, which came up {count} times, and was played wrongly in {mistakes} of them.
    const often = tn("Wrong {mistakes} of {count} time", "Wrong {mistakes} of {count} times", reached, { mistakes });
    const caption = [element("strong", "", KINDS[kind] ?? t("A mistake")), " ", facts(turn, often)];
    return element(
      "li",
      "",
      linkInNewTab(`/solve?board=${board.replaceAll(".", "-")}`, thumbnail(board, {}), ...caption),
    );
  });
  byId("positions").replaceChildren(...positions);
  showText("no-positions", !positions.length && t("Nobody has made a mistake yet."));
  byId("about-positions").hidden = !positions.length;
  drawPlayers(report);
  const heading = t("Report: {title}", { title: verbatim(report.title || code) });
  const date = report.date && verbatim(DATE.format(new Date(report.date)));
  const games = tn("{count} finished game", "{count} finished games", report.games.length);
  setText("status", heading);
  setTitle(facts(heading, report.date && verbatim(report.date)));
  showText("facts", facts(date, playerCount(report.players.length), games));
}

/** @param {ReportFrame} report @param {string} code */
function download(report, code) {
  const href = URL.createObjectURL(new Blob([csv(sheet(report))], { type: "text/csv" }));
  const name = `noughts ${report.title || code} ${report.date ?? ""}`.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-");
  Object.assign(element("a", ""), { href, download: `${name}.csv` }).click();
}

/** Opens the players' part only while it is printed: paper has nothing to open, and the screen may be a projector. */
function openWhilePrinting() {
  const details = /** @type {HTMLDetailsElement} */ (byId("each-player"));
  listen(window, "beforeprint", () => {
    if (details.open) return;
    details.open = true;
    addEventListener("afterprint", () => details.removeAttribute("open"), { once: true });
  });
}

/** @param {string} code */
export function reportPage(code) {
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
    showText("offline", ended ?? placeNotice ?? outage());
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
