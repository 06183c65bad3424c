// A tournament's page. It shows one of three scenes: the tournament itself, a player's game, or the review of one.

import { showReview } from "../coach/review.js";
import { OTHER } from "../net/marks.js";
import { roomPage } from "../room/page.js";
import { gameLink } from "../room/past-games.js";
import { Board } from "../ui/board.js";
import { copyWith } from "../ui/clipboard.js";
import { attempt, confirming, onClick, onSubmit } from "../ui/controls.js";
import { announce, byId, dialog, element, field, setText, showPage, wireDialogs } from "../ui/dom.js";
import { closable, moveTo } from "../ui/site.js";
import { sound } from "../ui/sounds.js";
import { ending } from "../ui/words.js";
import { HostControls } from "./host-controls.js";
import { reportPage } from "./report.js";
import { drawTournament } from "./view.js";
import { Wall } from "./wall.js";

/** @import { RoomClient } from "../net/room-client.js" */
/** @import { TournamentClient } from "../net/tournament-client.js" */

// Long enough to see how the second game ended.
const LINGER_MS = 3000;

/**
 * Turns this page into the tournament's with no load, which would lose the host's token if storage is blocked.
 * @param {RoomClient} client @param {TournamentClient} tournament @param {string} code
 */
export function goToTournament(client, tournament, code) {
  client.goOut();
  moveTo(`/t/${code}`);
  tournamentPage(client, tournament, code);
  byId("status").focus({ preventScroll: true });
}

/**
 * @param {RoomClient} client
 * @param {TournamentClient} tournament
 * @param {string} code
 */
export function tournamentPage(client, tournament, code) {
  const { known } = tournament;
  /** "tournament", "review", or the code of the room on show. */
  let scene = "";
  let [draw, lingering] = [() => {}, 0];
  /**
   * The games of each of this player's finished pairings, once they have been asked for.
   * @type {Map<string, FinishedGame[]>}
   */
  const games = new Map();

  /** @param {string} next */
  function enterScene(next) {
    if (client.known.ticket || client.ended) client.goOut();
    clearTimeout(lingering);
    [scene, draw, lingering] = [next, () => {}, 0];
    scrollTo(0, 0);
  }

  function showTournament() {
    enterScene("tournament");
    showPage("tournament", "Tournament · noughts");
    const [wall, hostControls] = [new Wall(known.boards), new HostControls(tournament, client, code)];
    draw = () => {
      drawTournament(tournament, (player) => hostControls.askToRemove(player));
      wall.draw(known.standing);
      hostControls.draw();
      drawOwnGames();
    };
    field("name").value = client.seats.name;
    onSubmit("enter-form", async () => {
      client.seats.name = field("name").value;
      await tournament.join(field("name").value);
    });
    onClick({
      "copy-link": () => copyWith("copy-link", "link"),
      leave: () => dialog("confirm-leave").showModal(),
      "really-leave": confirming("leave", () => tournament.act("leave_tournament")),
    });
    byId("report").addEventListener("click", (event) => {
      // A new tab would not know that this is the host.
      if (tournament.saved.isStored(code)) return;
      event.preventDefault();
      showReport();
    });
    wireDialogs();
    draw();
  }

  function showReport() {
    closable(() => {
      known.wantsBoards = true;
      tournamentPage(client, tournament, code);
    });
    reportPage(tournament, code);
  }

  /** @param {string} room @param {string} token */
  function showGame(room, token) {
    enterScene(room);
    client.resume(room, token);
    roomPage(client);
    byId("status").focus({ preventScroll: true });
    announce(`Round ${known.standing?.round} begins.`);
    sound("arrival");
  }

  /**
   * It opens in this page, so that the next round finds the player here.
   * @param {FinishedGame} game
   * @param {Mark} mine
   */
  async function review(game, mine) {
    const reviewed = await client.query({ type: "review", moves: game.link });
    if (scene !== "tournament") return;
    enterScene("review");
    showPage("own-review", "Review · noughts");
    setText(byId("status"), ending(reviewed, mine));
    showReview(new Board(byId("board"), () => {}), reviewed, {
      close: closable(() => scene === "review" && showTournament()),
    });
  }

  function drawOwnGames() {
    const unfinished = known.pairing && known.pairing.games < 2 && known.pairing.room;
    const rooms = ((known.ticket && tournament.saved.get(code)?.rooms) || []).filter(({ room }) => room !== unfinished);
    for (const { room } of rooms.filter((each) => !games.has(each.room))) {
      games.set(room, []);
      // After a failure, the next change asks again.
      tournament.gamesIn(room).then(
        (found) => games.set(room, found) && draw(),
        () => games.delete(room),
      );
    }
    const items = rooms.flatMap(({ room, round, mark }) =>
      (games.get(room) ?? [])
        .filter(({ moves, given }) => moves.length > given)
        .map((game) => {
          const link = gameLink(game, `Round ${round}, game ${game.game}`);
          link.addEventListener("click", (event) => {
            event.preventDefault();
            attempt(link, () => review(game, game.game === 1 ? mark : OTHER[mark]));
          });
          return element("li", "", link);
        }),
    );
    byId("record").hidden = !items.length;
    if (items.length !== byId("past-games").children.length) byId("past-games").replaceChildren(...items.reverse());
  }

  tournament.onChange = () => {
    const { pairing, ticket } = known;
    const isInAGame = scene !== "tournament" && scene !== "review";
    if (ticket && pairing && pairing.games < 2) {
      if (scene !== pairing.room) showGame(pairing.room, ticket.token);
    } else if (isInAGame && !ticket) {
      showTournament();
    } else if (isInAGame) {
      lingering ||= setTimeout(showTournament, LINGER_MS);
    }
    draw();
  };
  if (tournament.saved.get(code)?.isDismissed) tournament.saved.update(code, { isDismissed: false });
  showTournament();
  tournament.open(code);
}
