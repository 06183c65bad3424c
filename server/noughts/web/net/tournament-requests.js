// A tab's requests to its tournament, in order. Each is saved while it waits, and taken up again after a reload.
import { t } from "../language.js";
import { ChangeQueue } from "./changes.js";
import { SEND_AGAIN_WITHIN_MS, WAS_CLOSED } from "./room-requests.js";
import { Refused } from "./socket.js";
import { TOURNAMENT_CHANGES } from "./tournament-changes.js";

/**
 * @typedef {import("../saved/pending.js").Pending<Standing>} Pending
 * @typedef {keyof typeof TOURNAMENT_CHANGES} TournamentRequest
 */

export class TournamentRequests {
  /** @type {Set<Pending>} */
  #waiting = new Set();
  #queue;
  #known;
  #saved;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {import("./known-tournament.js").KnownTournament} known
   * @param {import("../saved/pending.js").PendingRequests} saved
   */
  constructor(connection, known, saved) {
    this.#known = known;
    this.#saved = saved;
    this.#queue = new ChangeQueue(
      connection,
      async (/** @type {Standing} */ before) => known.standing ?? before,
      t("You are no longer in the tournament."),
    );
  }

  get waiting() {
    return [...this.#waiting];
  }

  /** @param {TournamentRequest} type @param {object} fields */
  async add(type, fields) {
    const { standing } = this.#known;
    if (!standing) throw new Refused("not_in_room", t("You are not in a tournament."));
    await this.#see({ request: { type, ...fields }, seen: standing, askedAt: Date.now() }, false);
  }

  /** Gives a promise for each request that an earlier page left waiting. @param {string} code */
  takeUp(code) {
    /** @type {Pending[]} */
    const left = this.#waiting.size ? [] : this.#saved.read(code);
    return left.map((pending) => this.#see(pending, true));
  }

  /** For a page that is closing. Its requests now fail unseen, so they stay saved. */
  handOver() {
    this.#waiting.clear();
  }

  /** @param {Pending} pending @param {boolean} isFromBefore */
  async #see(pending, isFromBefore) {
    const { request, seen, askedAt } = pending;
    const change = TOURNAMENT_CHANGES[/** @type {TournamentRequest} */ (request.type)];
    // Someone who opens a tournament has not come to leave it.
    const isTooLate =
      isFromBefore && (request.type === "leave_tournament" || Date.now() - askedAt > SEND_AGAIN_WITHIN_MS);
    // Some leave no sign in the standing, so without sending them again there is no knowing.
    const givenUp = { ...change, notDone: change.maybeNotDone, obstacles: [() => WAS_CLOSED] };
    const save = () => this.#saved.write(seen.code, [...this.#waiting]);
    this.#waiting.add(pending);
    save();
    try {
      await this.#queue.add(isTooLate ? givenUp : change, request, seen, isFromBefore);
    } finally {
      if (this.#waiting.delete(pending)) save();
    }
  }
}
