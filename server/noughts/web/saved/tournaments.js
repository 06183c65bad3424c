// The tournaments in which this browser has a place, for all its tabs.
import { Records } from "./records.js";

const [KEY, DAY_MS] = ["noughts.tournament.", 86_400_000];
// A tournament lasts 30 days from anyone's last visit, so a place is kept for longer than it is listed.
const [LISTED_FOR_MS, KEPT_FOR_MS] = [30 * DAY_MS, 365 * DAY_MS];

/**
 * @typedef {{board: string, first: Mark, topic: string}} ChosenStart
 * @typedef {{room: string, round: number, mark: Mark}} OwnRoom `mark` is the one held in its first game.
 *
 * @typedef {object} SavedTournament
 * @property {string} code
 * @property {string} token
 * @property {string} [nextToken] The host has asked for it to replace `token`, and has had no answer.
 * @property {number} usedAt
 * @property {string | null} [name] Only until the request to enter is answered.
 * @property {string} [title]
 * @property {boolean} [host]
 * @property {boolean} [isOver]
 * @property {boolean} [isDismissed] It is not listed until its page is opened again.
 * @property {ChosenStart | null} [start] For the host's next round.
 * @property {OwnRoom[]} [rooms]
 */

/** @param {SavedTournament | undefined} saved */
export const isUnanswered = (saved) => typeof saved?.name === "string";

export class SavedTournaments {
  #records;

  /** @param {{localStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#records = new Records(stores, scope);
  }

  /** @returns {SavedTournament[]} */
  kept() {
    return this.#records.recent(KEY, KEPT_FOR_MS).filter((each) => !isUnanswered(each));
  }

  /** Those to list, the last used first. */
  all() {
    return this.kept()
      .filter(({ usedAt }) => Date.now() - usedAt < LISTED_FOR_MS)
      .sort((a, b) => b.usedAt - a.usedAt);
  }

  /** @param {string} code @returns {SavedTournament | undefined} */
  get(code) {
    return this.#records.read(KEY + code) ?? undefined;
  }

  /** @param {string} code */
  isStored(code) {
    return this.#records.isStored(KEY + code);
  }

  /**
   * Every write wakes the other tabs, so one that says nothing new is left out.
   * @param {string} code
   * @param {Partial<SavedTournament>} changes
   */
  update(code, changes) {
    const old = this.get(code);
    const saved = /** @type {SavedTournament} */ ({ ...old, code, ...changes });
    if (JSON.stringify(saved) === JSON.stringify(old) && Date.now() - saved.usedAt < DAY_MS) return;
    saved.usedAt = Date.now();
    this.#records.write(KEY + code, saved);
  }

  /** Only if the token is the same: another tab may have entered afresh. @param {string} code @param {unknown} token */
  forget(code, token) {
    if (this.get(code)?.token === token) this.#records.remove(KEY + code);
  }
}
