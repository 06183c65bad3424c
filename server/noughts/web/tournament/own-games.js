// The strip of a player's finished games, each of which opens its review.

import { t } from "../language.js";
import { OTHER } from "../net/notation.js";
import { gameLink } from "../room/past-games.js";
import { attempt } from "../ui/controls.js";
import { byId, element, setRows } from "../ui/dom.js";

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
    const { pairing, ticket, rooms: all } = this.#tournament.known;
    const unfinished = pairing && pairing.games < 2 && pairing.room;
    const rooms = all.filter(({ room }) => ticket && room !== unfinished);
    for (const { room } of rooms) if (!this.#games.has(room)) this.#fetch(room);
    const items = rooms.flatMap(({ room, round, mark }) =>
      (this.#games.get(room) ?? [])
        .filter(({ moves, given }) => moves.length > given)
        .map((game) => this.#item(game, round, game.game === 1 ? mark : OTHER[mark])),
    );
    byId("record").hidden = !items.length;
    setRows(byId("past-games"), items.reverse());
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
    // A row is replaced only if it reads differently, and the opponent may be the next to use this device.
    link.dataset.side = mine;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      attempt(link, () => this.#review(game, mine));
    });
    return element("li", "", link);
  }
}
