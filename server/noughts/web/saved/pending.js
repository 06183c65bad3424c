// The requests that this browser is still waiting on, so that neither a reload nor a closed tab forgets them.
//
// A page can die without a word, so each page that opens takes over all that are waiting. A request has one owner,
// and only that page may send it or say what became of it.

import { Records } from "./records.js";
import { newToken } from "./seats.js";

/** @template View @typedef {{request: Ask, seen: View, askedAt: number, token: string}} Pending */
/** @typedef {Pending<{state: State, me: Mark | null}>} PendingRequest */

export const PENDING = "noughts.pending.";

/** @param {Pending<unknown>} pending */
const keyOf = ({ token, askedAt }) => `${PENDING}${token}.${askedAt}`;

export class PendingRequests {
  #records;
  #page = newToken();
  #lastAskedAt = 0;

  /** @param {{localStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#records = new Records(stores, scope);
  }

  /** Saves a request. No two get the same time, which keeps their order. @template View @param {Pending<View>} asked */
  add(asked) {
    this.#lastAskedAt = Math.max(asked.askedAt, this.#lastAskedAt + 1);
    const pending = { ...asked, askedAt: this.#lastAskedAt };
    this.#records.write(keyOf(pending), { ...pending, page: this.#page });
    return pending;
  }

  /** Takes over all waiting requests, and gives them in the order of asking. @returns {Pending<never>[]} */
  takeOver() {
    const all = this.#records.keys(PENDING).flatMap((key) => this.#records.read(key) ?? []);
    for (const each of all) this.#records.write(keyOf(each), { ...each, page: this.#page });
    return all.sort((a, b) => a.askedAt - b.askedAt);
  }

  /** @param {Pending<unknown>} pending */
  owns(pending) {
    return this.#records.read(keyOf(pending))?.page === this.#page;
  }

  /** @param {Pending<unknown>} pending */
  remove(pending) {
    this.#records.remove(keyOf(pending));
  }

  /**
   * Moves in the requests that 0.3.0 kept in a tab's own storage, as a list for each code and with no token.
   * @param {{sessionStorage: Storage}} stores @param {string} scope @param {(code: string) => string | undefined} tokenFor
   */
  importFromTab(stores, scope, tokenFor) {
    const ofThisTab = {
      // Merely naming a storage that is blocked throws.
      get localStorage() {
        return stores.sessionStorage;
      },
    };
    const old = new Records(ofThisTab, scope);
    for (const key of old.keys(PENDING)) {
      const token = tokenFor(key.slice(PENDING.length));
      if (token) for (const each of old.read(key)?.requests ?? []) this.add({ ...each, token });
      old.remove(key);
    }
  }
}
