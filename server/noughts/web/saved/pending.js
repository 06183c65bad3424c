// The requests that this tab is still waiting on, for each room or tournament, so that a reload does not forget them.
import { Records } from "./records.js";

/** @template View @typedef {{request: Ask, seen: View, askedAt: number}} Pending */
/** @typedef {Pending<{state: State, me: Mark | null}>} PendingRequest */

/** @param {string} code */
const keyOf = (code) => `noughts.pending.${code}`;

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

  /** @template View @param {string} code @returns {Pending<View>[]} */
  read(code) {
    return this.#records.read(keyOf(code))?.requests ?? [];
  }

  /** @param {string} code @param {Pending<unknown>[]} requests */
  write(code, requests) {
    if (requests.length) this.#records.write(keyOf(code), { requests });
    else this.#records.remove(keyOf(code));
  }
}
