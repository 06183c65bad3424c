// A bot's reply comes in the same state as the move that it answers. This holds it back for a moment, so both are seen.

import { MARKS, withMark } from "../net/notation.js";

const PAUSE_MS = 450;
// The person's clock is running meanwhile.
const NO_TIME_TO_SPARE_MS = 10_000;

/** Gives a function from the latest state to the one to show just now. @param {() => void} onEnd */
export function botPause(onEnd) {
  /** @type {State | null} */
  let latest = null;
  /** @type {State | null} */
  let held = null;
  let timer = 0;

  function end() {
    held = null;
    onEnd();
  }

  /** @param {State | null} state */
  return (state) => {
    if (state !== latest) {
      clearTimeout(timer);
      [latest, held] = [state, latest && state && beforeTheReply(latest, state)];
      if (held) timer = setTimeout(end, PAUSE_MS);
    }
    return held ?? state;
  };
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
