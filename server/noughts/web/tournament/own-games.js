// The strip of a player's finished games, each of which opens its review.
import { t } from "../language.js";
import { OTHER } from "../net/marks.js";
import { gameLink } from "../room/past-games.js";
import { attempt } from "../ui/controls.js";
import { byId, element } from "../ui/dom.js";

/** The host may take a name away at any time, so none is kept here. @param {FinishedGame} game @returns {FinishedGame} */
const nameless = (game) => ({ ...game, players: { X: "", O: "" }, link: game.link.replace(/&[xo]=[^&]*/g, "") });

export class OwnGames {
  /** The games of each finished pairing, once they have been asked for. @type {Map<string, FinishedGame[]>} */
  #games = new Map();
  #tournament;
  #review;
  #redraw;

  /**
   * @param {import("../net/tournament-client.js").TournamentClient} tournament
   * @param {(game: FinishedGame, mine: Mark) => unknown} review @param {() => void} redraw
   */
  constructor(tournament, review, redraw) {
    this.#tournament = tournament;
    this.#review = review;
    this.#redraw = redraw;
  }

  draw() {
    const { pairing, ticket, standing } = this.#tournament.known;
    const unfinished = pairing && pairing.games < 2 && pairing.room;
    const saved = ticket && standing && this.#tournament.saved.get(standing.code);
    const rooms = (saved?.rooms ?? []).filter(({ room }) => room !== unfinished);
    for (const { room } of rooms) if (!this.#games.has(room)) this.#fetch(room);
    const items = rooms.flatMap(({ room, round, mark }) =>
      (this.#games.get(room) ?? [])
        .filter(({ moves, given }) => moves.length > given)
        .map((game) => this.#item(game, round, game.game === 1 ? mark : OTHER[mark])),
    );
    byId("record").hidden = !items.length;
    if (items.length !== byId("past-games").children.length) byId("past-games").replaceChildren(...items.reverse());
  }

  /** After a failure, the next change asks again. @param {string} room */
  #fetch(room) {
    this.#games.set(room, []);
    this.#tournament.gamesIn(room).then(
      (found) => this.#games.set(room, found.map(nameless)) && this.#redraw(),
      () => this.#games.delete(room),
    );
  }

  /** @param {FinishedGame} game @param {number} round @param {Mark} mine */
  #item(game, round, mine) {
    const link = gameLink(game, t("Round {round}, game {number}", { round, number: game.game }));
    link.addEventListener("click", (event) => {
      event.preventDefault();
      attempt(link, () => this.#review(game, mine));
    });
    return element("li", "", link);
  }
}
