// Sees each request that changes something through: it happens once, or its error names what did not happen. Each is
// saved while it waits, for the next page to finish. The tables are in `room-changes.js` and `tournament-changes.js`.
import { sentences, t } from "../language.js";
import { withConnection } from "./connection.js";
import { KnownRoom } from "./known-room.js";
import { KnownTournament } from "./known-tournament.js";
import { isSeek } from "./notation.js";
import { ROOM_CHANGES } from "./room-changes.js";
import { codeOf, messageOf, Refused } from "./socket.js";
import { TOURNAMENT_CHANGES } from "./tournament-changes.js";

/** @import { Pending } from "../saved/pending.js" */
/** @import { Connection } from "./connection.js" */
/** @import { RoomView } from "./room-changes.js" */

/**
 * One request, from when it is asked for until it has ended.
 * @template View
 * @typedef {object} Attempt
 * @property {Ask} request
 * @property {View} seen What was on show when it was asked for.
 * @property {View} before What was so when the first of its unanswered frames was sent.
 * @property {View} now
 * @property {boolean} isInside
 * @property {boolean} inDoubt A frame of it may have been stored, or may yet be.
 * @property {boolean} hasCrossed It went out at once, and another change got to the server first.
 */

/**
 * A request's row in a table. Each has to answer every question, apart from the rare exceptions at the end.
 * @template View
 * @typedef {object} Change
 * @property {string} notDone A sentence, whose blanks are the request's fields.
 * @property {string} maybeNotDone
 * @property {(it: Attempt<View>) => boolean} tookEffect Asked only while it is in doubt.
 * @property {((it: Attempt<View>) => string | false)[]} obstacles Each says why it must not be sent, if what the
 *   person saw no longer holds.
 * @property {(view: View) => object} guards The fields that make the server refuse a frame that comes late.
 * @property {(it: Attempt<View>) => boolean} [isCoveredUp] Whether what has happened since would have wiped out the
 *   signs that it took effect.
 * @property {boolean} [isFleeting] It is worth nothing later: it waits for nothing, nothing waits for it, and it is
 *   never sent twice.
 */

// How long, and how often, a request that found its node down waits for a switch to another.
const [SWITCH_WITHIN_MS, MOST_SWITCHES] = [4000, 3];
// An opponent who keeps changing the room must not hold a request up for ever.
const MOST_RACES = 5;
// These say nothing of what became of an earlier frame.
const INCONCLUSIVE = ["unavailable", "rate_limited", "not_in_room"];
const NO_CONNECTION = t("The connection was down.");

// Any later, and the person may have changed their mind.
const SEND_AGAIN_WITHIN_MS = 60_000;
// Someone who opens a page may have come back to stay.
const LEAVING = ["leave", "leave_tournament"];
const WAS_CLOSED = t("The page was closed before the server answered.");

/** Waits a while for a switch away from a failing node, and says whether it came. @param {Connection} connection */
async function findsAWorkingNode(connection) {
  const until = performance.now() + SWITCH_WITHIN_MS;
  while (connection.phase === "switching" && performance.now() < until)
    await connection.nextChange(until - performance.now());
  return connection.phase !== "switching";
}

/**
 * One tab's requests to a room or a tournament, which are sent in order.
 * @template View
 * @param {Connection} connection @param {Record<string, Change<View>>} changes @param {PendingRequests} saved
 * @param {(before: View) => Promise<View>} look Gives what is so now, for comparison with an earlier view.
 * @param {string} whyOutside
 */
function changeQueue(connection, changes, saved, look, whyOutside) {
  /** @type {Set<Pending<View>>} */
  const waiting = new Set();
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();

  /** Sends a request after the earlier ones, and resolves once it has happened. @param {Ask} request @param {View} seen */
  function add(request, seen, token = "") {
    const change = changes[request.type];
    if (change.isFleeting) return enqueue(change, request, seen);
    return enqueueSaved(saved.add({ request, seen, token, askedAt: Date.now() }), change, false);
  }

  /** Finishes a request that an earlier page left waiting. @param {Pending<View>} pending */
  function resume(pending) {
    const { type } = pending.request;
    const change = changes[type];
    // Some leave no sign in a tournament's standing, so without sending them again there is no knowing.
    const notDone = type in TOURNAMENT_CHANGES ? change.maybeNotDone : change.notDone;
    const isTooLate = LEAVING.includes(type) || Date.now() - pending.askedAt > SEND_AGAIN_WITHIN_MS;
    const judged = isTooLate ? { ...change, notDone, obstacles: [() => WAS_CLOSED] } : change;
    return enqueueSaved(pending, judged, true);
  }

  /** @param {Pending<View>} pending @param {Change<View>} change @param {boolean} inDoubt */
  async function enqueueSaved(pending, change, inDoubt) {
    const obstacles = [() => !saved.owns(pending) && WAS_CLOSED, ...change.obstacles];
    waiting.add(pending);
    try {
      await enqueue({ ...change, obstacles }, pending.request, pending.seen, inDoubt);
    } catch (error) {
      // The page that has taken it over says what became of it.
      throw saved.owns(pending) ? error : new Refused("taken_over", "");
    } finally {
      if (waiting.delete(pending) && saved.owns(pending)) saved.remove(pending);
    }
  }

  /** @param {Change<View>} change @param {Ask} request @param {View} seen */
  function enqueue(change, request, seen, inDoubt = false) {
    const attempt = { request, seen, before: seen, now: seen, isInside: true, inDoubt, hasCrossed: false };
    const done = change.isFleeting ? retry(change, attempt) : last.then(() => retry(change, attempt));
    if (!change.isFleeting) last = done.catch(() => {});
    return done.catch((error) => {
      const code = codeOf(error);
      const isUnsure = attempt.inDoubt && (INCONCLUSIVE.includes(code) || change.isCoveredUp?.(attempt));
      const sentence = isUnsure ? change.maybeNotDone : change.notDone;
      const what = sentence.replace(/\{(\w+)\}/g, (_, field) => String(request[field]));
      throw code ? new Refused(code, sentences(what, error.message)) : error;
    });
  }

  /** @param {Change<View>} change @param {Attempt<View>} attempt */
  async function retry(change, attempt) {
    let [switches, races, sent] = [0, 0, ""];
    /** @type {unknown} */
    let refusal = null;
    if (change.isFleeting && connection.isInside && !connection.isReady)
      throw new Refused("unavailable", NO_CONNECTION);
    for (;;) {
      while (!connection.isReady && connection.phase !== "outside") await connection.nextChange();
      attempt.isInside = connection.isReady;
      attempt.now = await look(attempt.inDoubt ? attempt.before : attempt.seen);
      if (attempt.inDoubt && change.tookEffect(attempt)) return;
      const frame = { ...attempt.request, ...change.guards(attempt.now) };
      // The server sends its state before a refusal, so a guard that has changed shows a race that was lost.
      if (refusal && (codeOf(refusal) !== "stale" || JSON.stringify(frame) === sent || ++races > MOST_RACES))
        throw refusal;
      if (!attempt.isInside) throw new Refused("not_in_room", whyOutside);
      if (change.isFleeting && attempt.inDoubt) throw new Refused("unavailable", NO_CONNECTION);
      attempt.hasCrossed = Boolean(refusal) && !attempt.inDoubt;
      const why = change.obstacles.map((obstacle) => obstacle(attempt)).find(Boolean);
      if (why) throw new Refused("stale", why);
      if (!attempt.inDoubt) attempt.before = attempt.now;
      [sent, refusal] = [JSON.stringify(frame), null];
      try {
        await connection.ask(frame);
        return;
      } catch (error) {
        const code = codeOf(error);
        attempt.inDoubt ||= code === "unreachable" || code === "unavailable";
        const isPassing =
          code === "unavailable" && ++switches <= MOST_SWITCHES && (await findsAWorkingNode(connection));
        if (code !== "unreachable" && !isPassing) refusal = error;
      }
    }
  }

  // `handOver` leaves the waiting requests saved for the next page, as this one is closing and they will fail unseen.
  return { add, resume, waiting: () => [...waiting], handOver: () => waiting.clear() };
}

/** @param {Connection} connection @param {KnownRoom} known @param {PendingRequests} saved */
export function roomRequests(connection, known, saved) {
  /** @param {RoomView} before @returns {Promise<RoomView>} */
  async function look(before) {
    const hasGoneOn = (known.state?.game ?? 0) > before.state.game;
    // Without the earlier games, the request is judged by its game as it was last seen.
    const past =
      hasGoneOn && (await connection.query({ type: "list_games" }, () => connection.isInside).catch(() => null));
    return known.state ? { state: known.state, me: known.mark, earlier: past ? past.games : [] } : before;
  }
  return changeQueue(connection, ROOM_CHANGES, saved, look, t("You are no longer in the room."));
}

/** @param {Connection} connection @param {KnownTournament} known @param {PendingRequests} saved */
export function tournamentRequests(connection, known, saved) {
  const look = async (/** @type {Standing} */ before) => known.standing ?? before;
  return changeQueue(connection, TOURNAMENT_CHANGES, saved, look, t("You are no longer in the tournament."));
}

/** @param {Network} network @param {PendingRequests} saved @param {Pending<RoomView>} pending */
async function finishInRoom(network, saved, pending) {
  const [{ request, seen, token }, known] = [pending, new KnownRoom()];
  if (isSeek(seen.state)) {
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
