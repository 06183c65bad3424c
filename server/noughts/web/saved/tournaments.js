// The tournaments in which this browser has a place, for all its tabs.
//
// A key that the server has refused is hidden: it moves to a record of its own. The browser can then enter that
// tournament afresh, and the key is still there if the server comes to know it again.
import { DAY_MS, KEY_KEPT_FOR_MS, Records } from "./records.js";

const [KEY, HIDDEN] = ["noughts.tournament.", "noughts.hidden."];
// A tournament lasts 30 days from anyone's last visit, so a place is kept for longer than it is listed.
const LISTED_FOR_MS = 30 * DAY_MS;

/**
 * @typedef {{board: string, first: Mark, topic: string}} ChosenStart
 *
 * @typedef {object} SavedTournament
 * @property {string} code
 * @property {string} token
 * @property {string} [nextToken] The host has asked for it to replace `token`, and has had no answer.
 * @property {number} usedAt
 * @property {string | null} [name] Only until the request to enter is answered.
 * @property {string} [ownName] The person's own name, while they are entered under it.
 * @property {string} [title]
 * @property {boolean} [host]
 * @property {boolean} [hasSpareLink] The host has been shown one for the present token.
 * @property {boolean} [isOver]
 * @property {boolean} [isDismissed] It is not listed until its page is opened again.
 * @property {ChosenStart | null} [start] For the host's next round.
 */

/** @param {SavedTournament | undefined} saved */
export const isUnanswered = (saved) => typeof saved?.name === "string";

/** @param {SavedTournament} a @param {SavedTournament} b */
const lastUsedFirst = (a, b) => b.usedAt - a.usedAt;

/** @param {string} code @param {unknown} token */
const hiddenKey = (code, token) => `${HIDDEN}${code}.${token}`;

export class SavedTournaments {
  #records;

  /** @param {{localStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#records = new Records(stores, scope);
  }

  /** @returns {SavedTournament[]} */
  kept() {
    return this.#records.recent(KEY, KEY_KEPT_FOR_MS).filter((each) => !isUnanswered(each));
  }

  /** The tournaments to list, the last used first. */
  all() {
    return this.kept()
      .filter(({ usedAt }) => Date.now() - usedAt < LISTED_FOR_MS)
      .sort(lastUsedFirst);
  }

  /** @returns {SavedTournament[]} */
  hidden() {
    return this.#records.recent(HIDDEN, KEY_KEPT_FOR_MS).sort(lastUsedFirst);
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
   * Saves changes to a place, unless they say nothing new, as every write wakes the other tabs.
   * @param {string} code @param {Partial<SavedTournament>} changes
   */
  update(code, changes) {
    const old = this.get(code);
    const saved = /** @type {SavedTournament} */ ({ ...old, code, ...changes });
    if (JSON.stringify(saved) === JSON.stringify(old) && Date.now() - saved.usedAt < DAY_MS) return;
    saved.usedAt = Date.now();
    this.#records.write(KEY + code, saved);
  }

  /** Hides a token. If the host has asked for another, that takes its place. @param {string} code @param {unknown} token */
  hide(code, token) {
    const saved = this.get(code);
    if (!saved || saved.token !== token) return;
    const { nextToken, ...place } = saved;
    this.#records.write(hiddenKey(code, token), { ...place, name: null, ownName: undefined });
    if (nextToken) this.#records.write(KEY + code, { ...place, token: nextToken });
    else this.#records.remove(KEY + code);
  }

  /** Brings a hidden place back, unless the browser has another there. @param {SavedTournament} place */
  unhide(place) {
    if (this.get(place.code)) return;
    this.#records.write(KEY + place.code, place);
    this.#records.remove(hiddenKey(place.code, place.token));
  }

  /**
   * Deletes a place that the person has given up, unless another tab has entered afresh.
   * @param {string} code @param {unknown} token
   */
  forget(code, token) {
    if (this.get(code)?.token === token) this.#records.remove(KEY + code);
    // Another tab may have been the first to learn that it is gone.
    this.#records.remove(hiddenKey(code, token));
  }
}
