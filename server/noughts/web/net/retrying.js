// The two ways to see a request through on a connection that may break.
import { codeOf, Refused, unreachable } from "./socket.js";

/** @import { Connection } from "./connection.js" */

/** How long a person waits at a button before they are told that the server is not there. */
export const GIVE_UP_AFTER_MS = 12_000;
// How long, and how often, a request that found its node down waits for a move to another.
const [MOVE_WITHIN_MS, MOST_MOVES] = [4000, 3];

/**
 * For a change that is safe to send again. It waits until the connection is back inside.
 * @param {Connection} connection @param {Ask} request
 * @param {() => boolean} tookEffect Asked if a repeat is refused, as the first try may have gone in.
 * @param {() => string} whyOutside
 */
export async function insist(connection, request, tookEffect, whyOutside) {
  for (let [repeated, moves] = [false, 0]; ; repeated = true) {
    while (!connection.isReady && connection.phase !== "outside") await connection.nextChange();
    try {
      if (!connection.isReady) throw new Refused("not_in_room", `${whyOutside()}.`);
      await connection.ask(request);
      return;
    } catch (error) {
      if (codeOf(error) === "unavailable") {
        if (++moves > MOST_MOVES || !(await findsAWorkingNode(connection))) throw error;
      } else if (codeOf(error) !== "unreachable") {
        if (repeated && tookEffect()) return;
        throw error;
      }
    }
  }
}

/** @param {Connection} connection */
async function findsAWorkingNode(connection) {
  const until = performance.now() + MOVE_WITHIN_MS;
  while (connection.phase === "moving" && performance.now() < until)
    await connection.nextChange(until - performance.now());
  return connection.phase !== "moving";
}

/**
 * For a request that changes nothing. It is repeated until it is answered or no longer wanted.
 * @template {keyof Replies} Type
 * @param {Connection} connection @param {Ask<Type>} request @param {() => boolean} isWanted @returns {Promise<Replies[Type]>}
 */
export async function query(connection, request, isWanted = () => true) {
  for (let failures = 0; isWanted(); failures++) {
    try {
      return /** @type {Replies[Type]} */ (await connection.ask(request));
    } catch (error) {
      if (codeOf(error) !== "unreachable") throw error;
    }
    await connection.pause(failures);
  }
  throw unreachable();
}
