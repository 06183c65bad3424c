// Sees each request that changes something through: it happens once, or its error names what did not happen.
// The tables are in `room-changes.js` and `tournament-changes.js`. The Python client has the same ones.
import { sentences, t } from "../language.js";
import { codeOf, Refused } from "./socket.js";

/** @import { Connection } from "./connection.js" */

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
 * A new request has to answer each question. Only the rare exceptions at the end are optional.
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

/** @template View */
export class ChangeQueue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #connection;
  #look;
  #whyOutside;

  /**
   * @param {Connection} connection
   * @param {(before: View) => Promise<View>} look Gives what is so now, for comparison with an earlier view.
   * @param {string} whyOutside
   */
  constructor(connection, look, whyOutside) {
    this.#connection = connection;
    this.#look = look;
    this.#whyOutside = whyOutside;
  }

  /**
   * Resolves once it has happened, after those that were added before it.
   * @param {Change<View>} change @param {Ask} request @param {View} seen
   */
  add(change, request, seen, inDoubt = false) {
    const attempt = { request, seen, before: seen, now: seen, isInside: true, inDoubt, hasCrossed: false };
    const done = change.isFleeting ? this.#retry(change, attempt) : this.#last.then(() => this.#retry(change, attempt));
    if (!change.isFleeting) this.#last = done.catch(() => {});
    return done.catch((error) => {
      const code = codeOf(error);
      const isUnsure = attempt.inDoubt && (INCONCLUSIVE.includes(code) || change.isCoveredUp?.(attempt));
      const sentence = isUnsure ? change.maybeNotDone : change.notDone;
      const what = sentence.replace(/\{(\w+)\}/g, (_, field) => String(request[field]));
      throw code ? new Refused(code, sentences(what, error.message)) : error;
    });
  }

  /** @param {Change<View>} change @param {Attempt<View>} attempt */
  async #retry(change, attempt) {
    const connection = this.#connection;
    let [switches, races, sent] = [0, 0, ""];
    /** @type {unknown} */
    let refusal = null;
    if (change.isFleeting && connection.isInside && !connection.isReady)
      throw new Refused("unavailable", NO_CONNECTION);
    for (;;) {
      while (!connection.isReady && connection.phase !== "outside") await connection.nextChange();
      attempt.isInside = connection.isReady;
      attempt.now = await this.#look(attempt.inDoubt ? attempt.before : attempt.seen);
      if (attempt.inDoubt && change.tookEffect(attempt)) return;
      const frame = { ...attempt.request, ...change.guards(attempt.now) };
      // The server sends its state before a refusal, so a guard that has changed shows a race that was lost.
      if (refusal && (codeOf(refusal) !== "stale" || JSON.stringify(frame) === sent || ++races > MOST_RACES))
        throw refusal;
      if (!attempt.isInside) throw new Refused("not_in_room", this.#whyOutside);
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
        const isPassing = code === "unavailable" && ++switches <= MOST_SWITCHES && (await this.#findsAWorkingNode());
        if (code !== "unreachable" && !isPassing) refusal = error;
      }
    }
  }

  async #findsAWorkingNode() {
    const [connection, until] = [this.#connection, performance.now() + SWITCH_WITHIN_MS];
    while (connection.phase === "switching" && performance.now() < until)
      await connection.nextChange(until - performance.now());
    return connection.phase !== "switching";
  }
}
