// The host's report: the positions that went wrong most often, and each player's results and mistakes.

import { KINDS } from "../coach/review.js";
import { asText, LOCALE, t } from "../language.js";
import { query } from "../net/retrying.js";
import { dueOn } from "../ui/cells.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, element, listen, setLine, setText, setTitle, showPage, verbatim } from "../ui/dom.js";
import { at } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { facts } from "../ui/words.js";
import { csv } from "./csv.js";
import { columns, NAME_COLUMN, rowsOf, sheet } from "./report-table.js";
import { outage } from "./view.js";
import * as words from "./words.js";

// A date with no time is read as UTC, and must be written so too.
const DATE = new Intl.DateTimeFormat(LOCALE, { dateStyle: "long", timeZone: "UTC" });
const ONLY_THE_HOST = t("Only the host can see the report, in a browser that has the host's link.");

/** @param {string} path @param {(Node | string)[]} children */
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
  setLine("no-positions", !positions.length && t("Nobody has made a mistake yet."));
  byId("about-positions").hidden = !positions.length;
  drawPlayers(report);
  const [heading, date] = [
    t("Report: {title}", { title: verbatim(report.title || code) }),
    report.date && verbatim(DATE.format(new Date(report.date))),
  ];
  setText(byId("status"), heading);
  setTitle(facts(heading, report.date && verbatim(report.date)));
  setLine("facts", facts(date, words.players(report.players.length), words.finishedGames(report.games.length)));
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
  if (!tournament.saved.get(code)?.host) return setLine("facts", ONLY_THE_HOST);
  const findings = byId("findings");
  /** @type {ReportedPlayer[] | null} */
  let reported = null;
  async function refresh() {
    const report = await query(tournament.connection, { type: "tournament_report" });
    reported = report.players;
    if (findings.isConnected) draw(report, code);
    return report;
  }
  listen(tournament, "change", () => {
    const { known, ended, placeNews, isLive } = tournament;
    const isHost = known.role === "host";
    setLine("offline", ended ?? placeNews ?? outage(tournament));
    findings.hidden = !isHost;
    if (ended || placeNews) setLine("facts", null);
    const names = new Map(known.standing?.players.map(({ player, name }) => [player, name]));
    const isCurrent = reported?.every(({ player, name }) => names.get(player) === name);
    if (!isCurrent && isHost && isLive && byId("problem").hidden) attempt(byId("refresh"), refresh);
  });
  onClick({ refresh, print: () => window.print(), download: async () => download(await refresh(), code) });
  openWhilePrinting();
  tournament.publish();
}
