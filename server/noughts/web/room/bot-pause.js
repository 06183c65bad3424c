// A bot's reply comes in the same state as the move that it answers. This holds it back for a moment, so both are seen.

import { MARKS, withMark } from "../net/notation.js";

const PAUSE_MS = 450;
// The person's clock is running meanwhile.
const NO_TIME_TO_SPARE_MS = 10_000;

export class BotPause {
  /** @type {State | null} */
  #latest = null;
  /** @type {State | null} */
  #held = null;
  #timer = 0;
  #onEnd;

  /** @param {() => void} onEnd */
  constructor(onEnd) {
    this.#onEnd = onEnd;
  }

  /** The state to show just now. @param {State | null} state */
  shown(state) {
    const before = this.#latest;
    if (state !== before) {
      clearTimeout(this.#timer);
      [this.#latest, this.#held] = [state, before && state && beforeTheReply(before, state)];
      this.#timer = setTimeout(() => this.#end(), PAUSE_MS);
    }
    return this.#held ?? state;
  }

  #end() {
    if (!this.#held) return;
    this.#held = null;
    this.#onEnd();
  }
}

/** @param {State} before @param {State} state @returns {State | null} */
function beforeTheReply(before, state) {
  const [cell, mark, sameGame] = [state.moves.at(-1), MARKS[(state.moves.length + 1) % 2], before.game === state.game];
  const isNew = before.room === state.room && state.moves.length > (sameGame ? before.moves.length : state.given);
  const isHurried = state.clock?.running && state.clock[state.clock.running] < NO_TIME_TO_SPARE_MS;
  if (!cell || !isNew || !state.players[mark]?.bot || isHurried) return null;
  const players = sameGame && before.turn ? before.players : state.players;
  return {
    ...state,
    status: "playing",
    moves: state.moves.slice(0, -1),
    board: withMark(state.board, cell, "."),
    turn: mark,
    result: null,
    players,
    draws: before.draws,
    deadlines: [],
  };
}
