// The host's report: the positions that went wrong most often, and each player's results and mistakes.

import { KINDS } from "../coach/review.js";
import { MARKS, OTHER } from "../net/marks.js";
import { query } from "../net/retrying.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, element, setLine, setText, showPage } from "../ui/dom.js";
import { at, shared } from "../ui/site.js";
import { thumbnail } from "../ui/sketch.js";
import { outcome } from "../ui/words.js";
import { csv } from "./csv.js";
import { counted, outage } from "./view.js";

const COLUMNS = ["Place", "Name", "Points", "Won", "Drawn", "Lost", "Moves", ...Object.values(KINDS)];
/** @type {Record<string, string>} */
const RESULTS = { win: "won", draw: "drew", loss: "lost" };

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
      const tally = Object.keys(RESULTS).map((each) => own.filter((game) => game.outcome === each).length);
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
    const words = [element("strong", "", KINDS[kind] ?? "A mistake"), ` Wrong ${wrong} of ${counted(reached, "time")}`];
    return element("li", "", link(`/solve?board=${board.replaceAll(".", "-")}`, thumbnail(board, {}), ...words));
  });
  byId("positions").replaceChildren(...positions);
  setLine("no-positions", positions.length ? "Each opens on the solver." : "Nobody has made a mistake yet.");
  const rows = byPlayer(report).map(({ cells, games }) => {
    const links = games.flatMap((game) => [
      link(game.link, `R${game.round} ${RESULTS[game.outcome]} v `, element("bdi", "", game.against)),
      " ",
    ]);
    return element(
      "tr",
      "",
      ...cells.map((each, index) => element(index === 1 ? "th" : "td", "", element("bdi", "", String(each)))),
      element("td", "", ...links),
    );
  });
  byId("players").replaceChildren(
    element("tr", "", ...[...COLUMNS, "Games"].map((each) => element("th", "", each))),
    ...rows,
  );
  setLine("facts", `${counted(report.players.length, "player")} and ${counted(report.games.length, "finished game")}`);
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

/** @param {import("../net/tournament-client.js").TournamentClient} cup @param {string} code */
export async function reportPage(cup, code) {
  showPage("report", "Report · noughts");
  if (!cup.saved.get(code)?.host)
    return setLine("facts", "Only the host can see the report, in the browser from which they opened the tournament.");
  async function refresh() {
    const report = await query(cup.connection, { type: "tournament_report" });
    draw(report);
    return report;
  }
  cup.onChange = () => {
    setLine("offline", cup.ended ?? outage(cup.connection));
    setText(byId("status"), `Report: ${cup.known.standing?.title || code}`);
  };
  onClick({ refresh, download: async () => download(await refresh(), code) });
  cup.known.wantsBoards = false;
  await cup.open(code);
  await attempt(byId("refresh"), refresh).finally(() => {
    byId("findings").hidden = false;
  });
}
