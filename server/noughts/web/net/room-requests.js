// A tab's requests to its room, in order. Each is saved while it waits, and taken up again after a reload.
import { t } from "../language.js";
import { ChangeQueue } from "./changes.js";
import { query } from "./retrying.js";
import { ROOM_CHANGES } from "./room-changes.js";
import { Refused } from "./socket.js";

/**
 * @import { PendingRequest, PendingRequests } from "../saved/pending.js"
 * @import { RoomView } from "./room-changes.js"
 * @typedef {keyof typeof ROOM_CHANGES} RoomRequest
 */

// Any later, and the person may have changed their mind.
export const SEND_AGAIN_WITHIN_MS = 60_000;
export const WAS_CLOSED = t("The page was closed before the server answered.");

export class RoomRequests {
  /** @type {Set<PendingRequest>} */
  #waiting = new Set();
  #queue;
  #connection;
  #known;
  #saved;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {import("./known-room.js").KnownRoom} known
   * @param {PendingRequests | undefined} saved
   */
  constructor(connection, known, saved) {
    this.#connection = connection;
    this.#known = known;
    this.#saved = saved;
    this.#queue = new ChangeQueue(
      connection,
      (/** @type {RoomView} */ before) => this.#look(before),
      t("You are no longer in the room."),
    );
  }

  /** @param {RoomRequest} type @param {object} fields */
  async add(type, fields) {
    const { state, mark } = this.#known;
    if (!state) throw new Refused("not_in_room", t("You are not in a room."));
    await this.#see({ request: { type, ...fields }, seen: { state, me: mark }, askedAt: Date.now() }, false);
  }

  get waiting() {
    return [...this.#waiting];
  }

  /** Gives a promise for each request that an earlier page left waiting in this room. @param {string} room */
  takeUp(room) {
    /** @type {PendingRequest[]} */
    const left = this.#waiting.size ? [] : (this.#saved?.read(room) ?? []);
    return left.map((pending) => this.#see(pending, true));
  }

  /** For a page that is closing. Its requests now fail unseen, so they stay saved. */
  handOver() {
    this.#waiting.clear();
  }

  /** @param {PendingRequest} pending @param {boolean} isFromBefore */
  async #see(pending, isFromBefore) {
    const { request, seen, askedAt } = pending;
    /** @type {import("./changes.js").Change<RoomView>} */
    const change = ROOM_CHANGES[/** @type {RoomRequest} */ (request.type)];
    if (change.isFleeting) return this.#queue.add(change, request, seen);
    // Someone who opens a room has not come to leave it.
    const isTooLate = isFromBefore && (request.type === "leave" || Date.now() - askedAt > SEND_AGAIN_WITHIN_MS);
    const obstacles = isTooLate ? [() => WAS_CLOSED] : change.obstacles;
    this.#waiting.add(pending);
    this.#save(seen.state.room);
    try {
      await this.#queue.add({ ...change, obstacles }, request, seen, isFromBefore);
    } finally {
      if (this.#waiting.delete(pending)) this.#save(seen.state.room);
    }
  }

  /** @param {string} room */
  #save(room) {
    const inThisRoom = [...this.#waiting].filter(({ seen }) => seen.state.room === room);
    this.#saved?.write(room, inThisRoom);
  }

  /** @param {RoomView} before @returns {Promise<RoomView>} */
  async #look(before) {
    const [connection, known] = [this.#connection, this.#known];
    const hasGoneOn = (known.state?.game ?? 0) > before.state.game;
    // Without the earlier games, the request is judged by its game as it was last seen.
    const past =
      hasGoneOn && (await query(connection, { type: "list_games" }, () => connection.isInside).catch(() => null));
    return known.state ? { state: known.state, me: known.mark, earlier: past ? past.games : [] } : before;
  }
}
