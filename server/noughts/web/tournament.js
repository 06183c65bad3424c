// A tournament's page. It shows one of three scenes: the tournament itself, a player's game, or the review of one.
import { attempt, confirming, onClick, onSubmit } from "./actions.js";
import { Board } from "./board.js";
import { announce, byId, dialog, element, field, setText, showPage, wireDialogs } from "./dom.js";
import { Hosting } from "./hosting.js";
import { copyWith } from "./invite.js";
import { gameLink } from "./past-games.js";
import { OTHER } from "./place.js";
import { showReview } from "./review.js";
import { roomPage } from "./room.js";
import { closable } from "./site.js";
import { sound } from "./sounds.js";
import { drawTournament } from "./tournament-view.js";
import { Wall } from "./wall.js";
import { ending } from "./words.js";

// Long enough to see how the second game ended.
const LINGER_MS = 3000;

/** @param {import("./client.js").Client} client @param {import("./tournament-client.js").TournamentClient} cup @param {string} code */
export function tournamentPage(client, cup, code) {
  const { place } = cup;
  /** "tournament", "review", or the code of the room on show. */
  let scene = "";
  let [draw, lingering] = [() => {}, 0];
  /** The games of each of this player's finished pairings, once they have been asked for. @type {Map<string, FinishedGame[]>} */
  const games = new Map();

  /** @param {string} next */
  function enterScene(next) {
    if (client.place.ticket || client.ended) client.goOut();
    clearTimeout(lingering);
    [scene, draw, lingering] = [next, () => {}, 0];
    scrollTo(0, 0);
  }

  function showTournament() {
    enterScene("tournament");
    showPage("tournament", "Tournament · noughts");
    const [wall, hosting] = [new Wall(place.boards), new Hosting(cup, client, code)];
    draw = () => {
      drawTournament(cup, (player) => hosting.askToRemove(player));
      wall.draw(place.standing);
      hosting.draw();
      drawOwnGames();
    };
    field("name").value = client.seats.name;
    onSubmit("enter-form", async () => {
      client.seats.name = field("name").value;
      await cup.join(field("name").value);
    });
    onClick({
      "copy-link": () => copyWith("copy-link", "link"),
      leave: () => dialog("confirm-leave").showModal(),
      "really-leave": confirming("leave", () => cup.act("leave_tournament")),
    });
    wireDialogs();
    draw();
  }

  /** @param {string} room @param {string} token */
  function showGame(room, token) {
    enterScene(room);
    client.resume(room, token);
    roomPage(client);
    byId("status").focus({ preventScroll: true });
    announce(`Round ${place.standing?.round} begins.`);
    sound("arrival");
  }

  /** It opens in this page, so that the next round finds the player here. @param {FinishedGame} game @param {Mark} mine */
  async function review(game, mine) {
    const reviewed = await client.query({ type: "review", moves: game.link });
    if (scene !== "tournament") return;
    enterScene("review");
    showPage("own-review", "Review · noughts");
    setText(byId("status"), ending(reviewed, mine));
    showReview(new Board(byId("board"), () => {}), reviewed, { close: closable(() => scene === "review" && showTournament()) });
  }

  function drawOwnGames() {
    const unfinished = place.pairing && place.pairing.games < 2 && place.pairing.room;
    const rooms = ((place.ticket && cup.saved.get(code)?.rooms) || []).filter(({ room }) => room !== unfinished);
    for (const { room } of rooms.filter((each) => !games.has(each.room))) {
      games.set(room, []);
      // After a failure, the next change asks again.
      cup.gamesIn(room).then((found) => games.set(room, found) && draw(), () => games.delete(room));
    }
    const items = rooms.flatMap(({ room, round, mark }) =>
      (games.get(room) ?? []).filter(({ moves, given }) => moves.length > given).map((game) => {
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

  cup.onChange = () => {
    const { pairing, ticket } = place;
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
  showTournament();
  cup.open(code);
}
