// How far the person has come in practice. It stays on the device.
import { Records } from "./records.js";

/**
 * @typedef {object} Progress
 * @property {string | null} task The id of the task in hand.
 * @property {string | null} place The last task that was not one of their own mistakes, to which they return afterwards.
 * @property {boolean} missed Whether it has had a wrong answer.
 * @property {Record<string, {right: number, tried: number}>} tally For each theme, of first answers.
 * @property {string[]} mistakes The boards on which they went wrong in real games, next to be asked first.
 * @property {string[]} games The last games whose mistakes were taken, so that none is taken twice.
 */

export const MISTAKE = "mistake";

const [KEY, records] = ["noughts.progress", new Records(window)];
const [KEPT_MISTAKES, KEPT_GAMES] = [50, 100];

/** The progress, read afresh each time, as another tab may have changed it. @returns {Progress} */
export const progress = () => ({
  task: null,
  place: null,
  missed: false,
  tally: {},
  mistakes: [],
  games: [],
  ...records.read(KEY),
});

/** @param {Partial<Progress>} changes */
const save = (changes) => records.write(KEY, { ...progress(), ...changes });

export const clearProgress = () => records.write(KEY, { games: progress().games });

/** @param {string} id */
export const isOwnMistake = (id) => id.startsWith(`${MISTAKE}:`);

/** @param {string} id */
export function noteTask(id) {
  const { task, place, missed } = progress();
  // A record may be from before there was a `place`.
  const kept = place ?? (task && !isOwnMistake(task) ? task : null);
  save({ task: id, missed: missed && id === task, place: isOwnMistake(id) ? kept : id });
}

/**
 * Counts a task's first answer. A mistake is done with once that is right, and else goes to the back.
 * @param {Task} task @param {boolean} correct
 */
export function noteAnswer({ id, theme, board }, correct) {
  const { task, missed, tally, mistakes } = progress();
  if (missed && task === id) return;
  const { right = 0, tried = 0 } = tally[theme] ?? {};
  const others = mistakes.filter((each) => each !== board);
  save({
    task: id,
    missed: true,
    tally: { ...tally, [theme]: { right: right + Number(correct), tried: tried + 1 } },
    mistakes: theme !== MISTAKE ? mistakes : correct ? others : [...others, board],
  });
}

/** @param {string} game Names one side of one game. @param {string[]} boards */
export function noteMistakes(game, boards) {
  const { games, mistakes } = progress();
  if (games.includes(game) || !boards.length) return;
  save({
    games: [...games, game].slice(-KEPT_GAMES),
    mistakes: [...new Set([...mistakes, ...boards])].slice(-KEPT_MISTAKES),
  });
}
