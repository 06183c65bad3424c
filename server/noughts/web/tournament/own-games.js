// The strip of a player's finished games, each of which opens its review.

import { t } from "../language.js";
import { OTHER } from "../net/notation.js";
import { gameLink } from "../room/past-games.js";
import { tournament } from "../ui/clients.js";
import { attempt } from "../ui/controls.js";
import { byId, element, setRows } from "../ui/dom.js";

/** A game without its names, as the host may take a name away at any time. @param {FinishedGame} game @returns {FinishedGame} */
const nameless = (game) => ({ ...game, players: { X: "", O: "" }, link: game.link.replace(/&[xo]=[^&]*/g, "") });

/**
 * Gives the function that draws the strip.
 * @param {(game: FinishedGame, mine: Mark) => unknown} review @param {() => void} redraw
 */
export function ownGames(review, redraw) {
  /** The games of each finished pairing, once they have been asked for. @type {Map<string, FinishedGame[]>} */
  const games = new Map();

  /** Fetches a room's games. After a failure, the next change asks again. @param {string} room */
  function fetchGames(room) {
    games.set(room, []);
    tournament.gamesIn(room).then(
      (found) => games.set(room, found.map(nameless)) && redraw(),
      () => games.delete(room),
    );
  }

  /** @param {FinishedGame} game @param {number} round @param {Mark} mine */
  function item(game, round, mine) {
    const link = gameLink(game, t("Round {round}, game {number}", { round, number: game.game }));
    // A row is replaced only if it reads differently, and the opponent may be the next to use this device.
    link.dataset.side = mine;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      attempt(link, () => review(game, mine));
    });
    return element("li", "", link);
  }

  return () => {
    const { pairing, ticket, rooms: all } = tournament.known;
    const unfinished = pairing && pairing.games < 2 && pairing.room;
    const rooms = all.filter(({ room }) => ticket && room !== unfinished);
    for (const { room } of rooms) if (!games.has(room)) fetchGames(room);
    const items = rooms.flatMap(({ room, round, mark }) =>
      (games.get(room) ?? [])
        .filter(({ moves, given }) => moves.length > given)
        .map((game) => item(game, round, game.game === 1 ? mark : OTHER[mark])),
    );
    byId("record").hidden = !items.length;
    setRows(byId("past-games"), items.reverse());
  };
}
