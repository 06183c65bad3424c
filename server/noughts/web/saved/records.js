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
  #scope;

  /** A `scope` keeps apart the records of two servers under one host. @param {{localStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#stores = stores;
    this.#scope = scope;
  }

  /** @param {string} prefix */
  keys(prefix) {
    const all = safely(() => Object.keys(this.#stores.localStorage)) ?? [];
    return all.filter((key) => key.startsWith(this.#scope + prefix)).map((key) => key.slice(this.#scope.length));
  }

  /**
   * The records with this prefix. Those not used for `keptFor` ms are removed.
   * @param {string} prefix
   * @param {number} keptFor
   */
  recent(prefix, keptFor) {
    const keys = this.keys(prefix);
    for (const key of keys) if (Date.now() - this.read(key)?.usedAt > keptFor) this.remove(key);
    return keys.map((key) => this.read(key)).filter(Boolean);
  }

  /** @param {string} key */
  read(key) {
    const record = this.#parsed(key);
    return record?.format === FORMAT ? record : null;
  }

  /** @param {string} key @param {object} fields */
  write(key, fields) {
    if (this.#parsed(key)?.format > FORMAT) return;
    safely(() => this.#stores.localStorage.setItem(this.#scope + key, JSON.stringify({ format: FORMAT, ...fields })));
  }

  /** @param {string} key */
  remove(key) {
    safely(() => this.#stores.localStorage.removeItem(this.#scope + key));
  }

  /** @param {string} key */
  #parsed(key) {
    return safely(() => JSON.parse(this.#stores.localStorage.getItem(this.#scope + key) ?? ""));
  }
}
