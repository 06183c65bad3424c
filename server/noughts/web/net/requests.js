// A tab's requests to its room or its tournament, in order. Each is saved while it waits, for the next page to finish.
import { sentences, t } from "../language.js";
import { ChangeQueue } from "./changes.js";
import { withConnection } from "./connection.js";
import { KnownRoom } from "./known-room.js";
import { KnownTournament } from "./known-tournament.js";
import { query } from "./retrying.js";
import { ROOM_CHANGES } from "./room-changes.js";
import { messageOf, Refused } from "./socket.js";
import { TOURNAMENT_CHANGES } from "./tournament-changes.js";

/**
 * @import { Pending, PendingRequests } from "../saved/pending.js"
 * @import { Change } from "./changes.js"
 * @import { Connection } from "./connection.js"
 * @import { RoomView } from "./room-changes.js"
 * @import { Network } from "./socket.js"
 */

// Any later, and the person may have changed their mind.
const SEND_AGAIN_WITHIN_MS = 60_000;
const WAS_CLOSED = t("The page was closed before the server answered.");
// Someone who opens a page may have come back to stay.
const LEAVING = ["leave", "leave_tournament"];

/** @template View */
export class Requests {
  /** @type {Set<Pending<View>>} */
  #waiting = new Set();
  #queue;
  #changes;
  #saved;

  /** @param {ChangeQueue<View>} queue @param {Record<string, Change<View>>} changes @param {PendingRequests} saved */
  constructor(queue, changes, saved) {
    this.#queue = queue;
    this.#changes = changes;
    this.#saved = saved;
  }

  get waiting() {
    return [...this.#waiting];
  }

  /** @param {Ask} request @param {View} seen */
  add(request, seen, token = "") {
    const change = this.#changes[request.type];
    if (change.isFleeting) return this.#queue.add(change, request, seen);
    return this.#see(this.#saved.add({ request, seen, token, askedAt: Date.now() }), change, false);
  }

  /** For a request that an earlier page left waiting. @param {Pending<View>} pending */
  resume(pending) {
    const { type } = pending.request;
    const change = this.#changes[type];
    // Some leave no sign in a tournament's standing, so without sending them again there is no knowing.
    const notDone = type in TOURNAMENT_CHANGES ? change.maybeNotDone : change.notDone;
    const isTooLate = LEAVING.includes(type) || Date.now() - pending.askedAt > SEND_AGAIN_WITHIN_MS;
    return this.#see(pending, isTooLate ? { ...change, notDone, obstacles: [() => WAS_CLOSED] } : change, true);
  }

  /** For a page that is closing. Its requests now fail unseen, so they stay saved. */
  handOver() {
    this.#waiting.clear();
  }

  /** @param {Pending<View>} pending @param {Change<View>} change @param {boolean} inDoubt */
  async #see(pending, change, inDoubt) {
    const obstacles = [() => !this.#saved.owns(pending) && WAS_CLOSED, ...change.obstacles];
    this.#waiting.add(pending);
    try {
      await this.#queue.add({ ...change, obstacles }, pending.request, pending.seen, inDoubt);
    } catch (error) {
      // The page that has taken it over says what became of it.
      throw this.#saved.owns(pending) ? error : new Refused("taken_over", "");
    } finally {
      if (this.#waiting.delete(pending) && this.#saved.owns(pending)) this.#saved.remove(pending);
    }
  }
}

/** @param {Connection} connection @param {KnownRoom} known @param {PendingRequests} saved */
export function roomRequests(connection, known, saved) {
  /** @param {RoomView} before @returns {Promise<RoomView>} */
  async function look(before) {
    const hasGoneOn = (known.state?.game ?? 0) > before.state.game;
    // Without the earlier games, the request is judged by its game as it was last seen.
    const past =
      hasGoneOn && (await query(connection, { type: "list_games" }, () => connection.isInside).catch(() => null));
    return known.state ? { state: known.state, me: known.mark, earlier: past ? past.games : [] } : before;
  }
  return new Requests(new ChangeQueue(connection, look, t("You are no longer in the room.")), ROOM_CHANGES, saved);
}

/** @param {Connection} connection @param {KnownTournament} known @param {PendingRequests} saved */
export function tournamentRequests(connection, known, saved) {
  const look = async (/** @type {Standing} */ before) => known.standing ?? before;
  const queue = new ChangeQueue(connection, look, t("You are no longer in the tournament."));
  return new Requests(queue, TOURNAMENT_CHANGES, saved);
}

/** @param {Network} network @param {PendingRequests} saved @param {Pending<RoomView>} pending */
async function finishInRoom(network, saved, pending) {
  const [{ request, seen, token }, known] = [pending, new KnownRoom()];
  if (seen.state.quick && seen.state.status === "waiting") {
    // To go in would take the search up again, and meet a stranger with nobody looking.
    if (!saved.owns(pending)) return;
    saved.remove(pending);
    throw new Error(sentences(ROOM_CHANGES[/** @type {"leave"} */ (request.type)].maybeNotDone, WAS_CLOSED));
  }
  await withConnection(network, known, async (connection) => {
    // If there is no way in, the request fails and says so.
    await connection.enter({ type: "resume", room: seen.state.room, token }).catch(() => {});
    await roomRequests(connection, known, saved).resume(pending);
  });
}

/** @param {Network} network @param {PendingRequests} saved @param {Pending<Standing>} pending */
function finishInTournament(network, saved, pending) {
  const [{ request, seen }, known] = [pending, new KnownTournament()];
  return withConnection(network, known, async (connection) => {
    const enter = (/** @type {unknown} */ token) =>
      connection.enter({ type: "enter_tournament", tournament: seen.code, token });
    // A host's new key may have taken effect.
    await enter(pending.token)
      .catch(() => request.type === "new_host_key" && enter(request.token))
      .catch(() => {});
    await tournamentRequests(connection, known, saved).resume(pending);
  });
}

/**
 * Takes over the requests that other pages have left waiting, and sees each through on a socket of its own.
 * @param {Network} network @param {PendingRequests} saved
 * @param {(code: string, message: string) => void} onFailure Given the code of the room or the tournament.
 */
export async function finishWaitingRequests(network, saved, onFailure) {
  for (const pending of saved.takeOver()) {
    const seen = /** @type {RoomView | Standing} */ (pending.seen);
    const [code, finish] = "state" in seen ? [seen.state.room, finishInRoom] : [seen.code, finishInTournament];
    const failure = await finish(network, saved, pending).catch(messageOf);
    if (failure) onFailure(code, failure);
  }
}
