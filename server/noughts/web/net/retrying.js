// Questions, on a connection that may break. For requests that change something, see `changes.js`.
import { codeOf, unreachable } from "./socket.js";

/** @import { Connection } from "./connection.js" */

/** How long a person waits at a button before they are told that the server is not there. */
export const GIVE_UP_AFTER_MS = 12_000;

/**
 * For a request that changes nothing. It is repeated until it is answered or no longer wanted.
 * @template {keyof Replies} Type
 * @param {Connection} connection @param {Ask<Type>} request @param {() => boolean} isWanted
 * @returns {Promise<Replies[Type]>}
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
