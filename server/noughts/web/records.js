// The browser's local storage, as records that each carry their format.

const FORMAT = 1;

/**
 * Storage can be switched off or full. Play then goes on, with nothing remembered.
 * @template T @param {() => T} action
 */
export function safely(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** A record from a newer version is neither read nor changed. */
export class Records {
  #stores;

  /** @param {{localStorage: Storage}} stores */
  constructor(stores) {
    this.#stores = stores;
  }

  /** @param {string} prefix */
  keys(prefix) {
    return (safely(() => Object.keys(this.#stores.localStorage)) ?? []).filter((key) => key.startsWith(prefix));
  }

  /** @param {string} key */
  read(key) {
    const record = this.#parsed(key);
    return record?.format === FORMAT ? record : null;
  }

  /** @param {string} key @param {object} fields */
  write(key, fields) {
    if (this.#parsed(key)?.format > FORMAT) return;
    safely(() => this.#stores.localStorage.setItem(key, JSON.stringify({ format: FORMAT, ...fields })));
  }

  /** @param {string} key */
  remove(key) {
    safely(() => this.#stores.localStorage.removeItem(key));
  }

  /** @param {string} key */
  #parsed(key) {
    return safely(() => JSON.parse(this.#stores.localStorage.getItem(key) ?? ""));
  }
}
