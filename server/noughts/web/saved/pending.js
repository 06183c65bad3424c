// The requests that this tab is still waiting on, room by room, so that a reload does not forget them.
import { Records } from "./records.js";

/** @typedef {{request: Ask, seen: {state: State, me: Mark | null}, askedAt: number}} PendingRequest */

/** @param {string} room */
const keyOf = (room) => `noughts.pending.${room}`;

export class PendingRequests {
  #records;

  /** @param {{sessionStorage: Storage}} stores */
  constructor(stores, scope = "") {
    const ofThisTab = {
      // Merely naming a storage that is blocked throws.
      get localStorage() {
        return stores.sessionStorage;
      },
    };
    this.#records = new Records(ofThisTab, scope);
  }

  /** @param {string} room @returns {PendingRequest[]} */
  read(room) {
    return this.#records.read(keyOf(room))?.requests ?? [];
  }

  /** @param {string} room @param {PendingRequest[]} requests */
  write(room, requests) {
    if (requests.length) this.#records.write(keyOf(room), { requests });
    else this.#records.remove(keyOf(room));
  }
}
