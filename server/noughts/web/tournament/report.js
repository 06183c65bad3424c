// The host's report: the positions that went wrong most often, and each player's results and mistakes.

import { KINDS } from "../coach/review.js";
import { MARKS, OTHER } from "../net/marks.js";
import { query } from "../net/retrying.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, element, setLine, setText, showPage, verbatim } from "../ui/dom.js";
import { at, shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { facts, outcome } from "../ui/words.js";
import { csv } from "./csv.js";
import { outage } from "./view.js";
import * as words from "./words.js";

const COLUMNS = ["Place", "Name", "Points", "Won", "Drawn", "Lost", "Moves", ...Object.values(KINDS)];
const OUTCOMES = ["win", "draw", "loss"];

/** Each player's figures, in the order of `COLUMNS`, and their games. @param {ReportFrame} report */
function byPlayer({ players, games }) {
  const nameOf = (/** @type {number | null} */ number) =>
    players.find(({ player }) => player === number)?.name ?? "Easy bot";
  /** @param {ReportFrame["games"][0]} game @param {Mark} mark */
  const asPlayed = (game, mark) => ({
    round: game.round,
    outcome: outcome(game.result, mark),
    against: nameOf(game[OTHER[mark]]),
    link: `${game.link}&${new URLSearchParams({ x: nameOf(game.X), o: nameOf(game.O) })}`,
  });
  return [...players.filter(({ rank }) => rank), ...players.filter(({ rank }) => !rank)].map(
    ({ player, rank, name, points, moves, mistakes }) => {
      const own = games.flatMap((game) =>
        MARKS.filter((mark) => game[mark] === player).map((mark) => asPlayed(game, mark)),
      );
      const tally = OUTCOMES.map((each) => own.filter((game) => game.outcome === each).length);
      return {
        cells: [
          rank ?? "left",
          name,
          points,
          ...tally,
          moves,
          ...Object.keys(KINDS).map((kind) => mistakes[kind] ?? 0),
        ],
        games: own,
      };
    },
  );
}

/** @param {string} path @param {(Node | string)[]} children */
const link = (path, ...children) =>
  Object.assign(element("a", "", ...children), { href: at(path), target: "_blank", rel: "noopener" });

/** @param {ReportFrame} report */
function draw(report) {
  const positions = report.positions.map(({ board, kind, wrong, reached }) => {
    const caption = [element("strong", "", KINDS[kind] ?? "A mistake"), " ", words.wrong(wrong, reached)];
    return element("li", "", link(`/solve?board=${board.replaceAll(".", "-")}`, thumbnail(board, {}), ...caption));
  });
  byId("positions").replaceChildren(...positions);
  setLine("no-positions", positions.length ? "Each opens on the solver." : "Nobody has made a mistake yet.");
  const rows = byPlayer(report).map(({ cells, games }) => {
    const links = games.flatMap((game) => [link(game.link, words.playedGame(game)), " "]);
    return element(
      "tr",
      "",
      ...cells.map((each, index) =>
        index === 1 ? element("th", "", verbatim(String(each))) : element("td", "", String(each)),
      ),
      element("td", "", ...links),
    );
  });
  byId("players").replaceChildren(
    element("tr", "", ...[...COLUMNS, "Games"].map((each) => element("th", "", each))),
    ...rows,
  );
  setLine("facts", facts(words.players(report.players.length), words.finishedGames(report.games.length)));
  byId("findings").hidden = false;
}

/** @param {ReportFrame} report @param {string} code */
function download(report, code) {
  const players = byPlayer(report);
  const most = Math.max(0, ...players.map(({ games }) => games.length));
  const head = [...COLUMNS, ...Array.from({ length: most }, (_, index) => `Game ${index + 1}`)];
  const rows = players.map(({ cells, games }) => [
    ...cells,
    ...Array.from({ length: most }, (_, index) => (games[index] ? shared(games[index].link) : "")),
  ]);
  const href = URL.createObjectURL(new Blob([csv([head, ...rows])], { type: "text/csv" }));
  Object.assign(element("a", ""), { href, download: `noughts-${code}.csv` }).click();
}

/** @param {import("../net/tournament-client.js").TournamentClient} tournament @param {string} code */
export async function reportPage(tournament, code) {
  showPage("report", "Report · noughts");
  if (!tournament.saved.get(code)?.host)
    return setLine("facts", "Only the host can see the report, in the browser from which they opened the tournament.");
  async function refresh() {
    const report = await query(tournament.connection, { type: "tournament_report" });
    draw(report);
    return report;
  }
  tournament.onChange = () => {
    setLine("offline", tournament.ended ?? outage(tournament.connection));
    setText(byId("status"), `Report: ${verbatim(tournament.known.standing?.title || code)}`);
  };
  onClick({ refresh, download: async () => download(await refresh(), code) });
  tournament.known.wantsBoards = false;
  await tournament.open(code);
  await attempt(byId("refresh"), refresh).finally(() => {
    byId("findings").hidden = false;
  });
}
