// A room's finished games: the strip that opens each one, and the person's own mistakes, which become puzzles.

import { t } from "../language.js";
import { afterMoves, OTHER, withMark } from "../net/notation.js";
import { noteMistakes } from "../saved/progress.js";
import { client } from "../ui/clients.js";
import { attempt, onClick } from "../ui/controls.js";
import { byId, element, plain } from "../ui/dom.js";
import { at } from "../ui/site.js";
import { thumbnail, winningStrokes } from "../ui/sketch.js";
import { ending } from "../ui/words.js";
import { namesIn } from "./words.js";

/** @param {string} path @param {Child[]} children */
export const linkInNewTab = (path, ...children) =>
  Object.assign(element("a", "", ...children), { href: at(path), target: "_blank", rel: "noopener" });

/** A small picture of how a game ended, which leads to its review. @param {FinishedGame} game @param {string} title */
export function gameLink(game, title) {
  const link = linkInNewTab(game.link, thumbnail(afterMoves(game.moves), winningStrokes(game.result)), title);
  // Translators: as in "Game 2: Ann (X) wins".
  link.setAttribute("aria-label", plain(t("{game}: {result}", { game: title, result: ending(game) })));
  return link;
}

/** The reader's mark in one of the room's games. Marks swap with each game. @param {FinishedGame} game */
function markIn(game) {
  const { state, mark } = client.known;
  return state && mark && ((state.game - game.game) % 2 === 0 ? mark : OTHER[mark]);
}

/** @param {FinishedGame | undefined} game */
async function keepMistakes(game) {
  const [room, mark] = [client.known.state?.room, game && markIn(game)];
  if (!game || !mark) return;
  const { moves } = await client.query({ type: "review", moves: game.link });
  const mine = moves.filter((step) => step.mistake && step.mark === mark);
  const boards = mine.map((step) => withMark(step.board, step.cell, "."));
  noteMistakes(`${room}.${game.game}.${mark}`, boards);
}

/**
 * @param {(review: Review, mine: Me) => void} onOpen
 * @param {(secondDraw: number) => void} onFetched Given the last game's number if it and the one before were draws, or 0.
 */
export function wirePastGames(onOpen, onFetched) {
  const strip = byId("past-games");
  /** The room, the number of its last finished game, and any names that a host can change, for which the list was fetched. */
  let fetchedFor = "";
  /** @type {Promise<FinishedGame[]>} */
  let fetched = Promise.resolve([]);

  /** Fetches the list again if this state makes it out of date. @param {State} state */
  async function update(state) {
    const finished = state.result ? state.game : state.game - 1;
    const wanted = `${state.room}.${finished}.${state.match && namesIn(state)}`;
    if (!finished || fetchedFor === wanted) return;
    const isWanted = () => fetchedFor === wanted && strip.isConnected;
    fetchedFor = wanted;
    fetched = client.query({ type: "list_games" }, isWanted).then(({ games }) => games);
    const games = await fetched.catch(() => null);
    if (!isWanted()) return;
    if (!games) {
      // The next state tries again.
      fetchedFor = "";
      return;
    }
    strip.replaceChildren(...games.map(item).reverse());
    onFetched(games.slice(-2).filter(({ result }) => !result.winner)[1]?.game ?? 0);
    keepMistakes(games.at(-1)).catch(() => {});
  }

  /** @param {FinishedGame} game */
  async function open(game) {
    const shown = client.known.state?.game;
    const review = await client.query({ type: "review", moves: game.link });
    if (shown === client.known.state?.game) onOpen(review, markIn(game));
  }

  /** @param {FinishedGame} game */
  function item(game) {
    const link = gameLink(game, t("Game {number}", { number: game.game }));
    link.addEventListener("click", (event) => {
      // A game in progress keeps its board, so the review then opens in a new tab.
      if (!client.known.state?.result || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      attempt(link, () => open(game));
    });
    return element("li", "", link);
  }

  onClick({
    async "open-review"() {
      if (client.known.state) update(client.known.state);
      const last = (await fetched).at(-1);
      if (last) await open(last);
    },
  });
  return update;
}
