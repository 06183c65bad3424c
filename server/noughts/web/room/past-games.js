// A room's finished games: the strip that opens each one, and the person's own mistakes, which become puzzles.

import { t } from "../language.js";
import { afterMoves, OTHER, withMark } from "../net/notation.js";
import { noteMistakes } from "../saved/progress.js";
import { attempt } from "../ui/controls.js";
import { byId, element, plain } from "../ui/dom.js";
import { at } from "../ui/site.js";
import { thumbnail, winningStrokes } from "../ui/sketch.js";
import { ending } from "../ui/words.js";
import { namesIn } from "./words.js";

/**
 * A small picture of how it ended, which leads to its review.
 * @param {Omit<FinishedGame, "game">} game
 * @param {string} title
 */
export function gameLink(game, title) {
  const link = element("a", "", thumbnail(afterMoves(game.moves), winningStrokes(game.result)), title);
  Object.assign(link, { href: at(game.link), target: "_blank", rel: "noopener" });
  // Translators: as in "Game 2: Ann (X) wins".
  link.setAttribute("aria-label", plain(t("{game}: {result}", { game: title, result: ending(game) })));
  return link;
}

export class PastGames {
  /** The room, the number of its last finished game, and any names that a host can change, for which the list was fetched. */
  #fetchedFor = "";
  /** @type {Promise<FinishedGame[]>} */
  #games = Promise.resolve([]);
  /** The number of the last game that was the second of two draws running. */
  secondDraw = 0;
  #client;
  #onOpen;
  #onFetched;

  /**
   * @param {import("../net/room-client.js").RoomClient} client
   * @param {(review: Review, mine: Mark | null) => void} onOpen
   * @param {() => void} onFetched
   */
  constructor(client, onOpen, onFetched) {
    this.#client = client;
    this.#onOpen = onOpen;
    this.#onFetched = onFetched;
  }

  /** @param {State} state */
  follow(state) {
    const finished = state.result ? state.game : state.game - 1;
    const [wanted, strip] = [`${state.room}.${finished}.${state.match && namesIn(state)}`, byId("past-games")];
    if (!finished || this.#fetchedFor === wanted) return;
    const isWanted = () => this.#fetchedFor === wanted && strip.isConnected;
    this.#fetchedFor = wanted;
    this.#games = this.#client.query({ type: "list_games" }, isWanted).then(({ games }) => games);
    this.#games.then(
      (games) => {
        if (!isWanted()) return;
        strip.replaceChildren(...games.map((each) => this.#item(each)).reverse());
        const draws = games.slice(-2).filter(({ result }) => !result.winner);
        this.secondDraw = draws[1]?.game ?? 0;
        this.#onFetched();
        this.#keepMistakes(games.at(-1)).catch(() => {});
      },
      () => {
        // The next state tries again.
        if (isWanted()) this.#fetchedFor = "";
      },
    );
  }

  async openLast() {
    if (this.#client.known.state) this.follow(this.#client.known.state);
    const last = (await this.#games).at(-1);
    if (last) await this.#open(last);
  }

  /** @param {FinishedGame} game */
  async #open(game) {
    const shown = this.#client.known.state?.game;
    const review = await this.#client.query({ type: "review", moves: game.link });
    if (shown === this.#client.known.state?.game) this.#onOpen(review, this.#markIn(game));
  }

  /** @param {FinishedGame} game */
  #item(game) {
    const link = gameLink(game, t("Game {number}", { number: game.game }));
    link.addEventListener("click", (event) => {
      // A game in progress keeps its board, so the review then opens in a new tab.
      if (!this.#client.known.state?.result || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      attempt(link, () => this.#open(game));
    });
    return element("li", "", link);
  }

  /** Marks swap with each game. @param {FinishedGame} game */
  #markIn(game) {
    const { state, mark } = this.#client.known;
    return state && mark && ((state.game - game.game) % 2 === 0 ? mark : OTHER[mark]);
  }

  /** @param {FinishedGame | undefined} game */
  async #keepMistakes(game) {
    const [room, mark] = [this.#client.known.state?.room, game && this.#markIn(game)];
    if (!game || !mark) return;
    const { moves } = await this.#client.query({ type: "review", moves: game.link });
    const mine = moves.filter((step) => step.mistake && step.mark === mark);
    noteMistakes(
      `${room}.${game.game}.${mine[0]?.mark}`,
      mine.map((step) => withMark(step.board, step.cell, ".")),
    );
  }
}
