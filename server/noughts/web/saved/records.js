// The browser's local storage, as records that each carry their format.

const FORMAT = 1;
export const DAY_MS = 86_400_000;
/** A server that does not know a key may be running on the wrong data, so only this long without use ends a key. */
export const KEY_KEPT_FOR_MS = 365 * DAY_MS;

/**
 * Gives an action's result, or null if it throws: storage can be switched off or full, and play must go on.
 * @template T @param {() => T} action
 */
export function safely(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

let isSaving = true;

/** Ends all writes on a page that is about to reload for another person, as a late reply would save a token again. */
export function stopSaving() {
  isSaving = false;
}

/** The records in one scope. One from a newer version is neither read nor changed. */
export class Records {
  #stores;
  #scope;
  /** What the browser would not store lasts as long as the page. @type {Map<string, string>} */
  #unstored = new Map();

  /** A `scope` keeps apart the records of two servers under one host. @param {{localStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#stores = stores;
    this.#scope = scope;
  }

  /** @param {string} prefix */
  keys(prefix) {
    const stored = safely(() => Object.keys(this.#stores.localStorage)) ?? [];
    const all = [...new Set([...stored, ...this.#unstored.keys()])];
    return all.filter((key) => key.startsWith(this.#scope + prefix)).map((key) => key.slice(this.#scope.length));
  }

  /** Whether a record will outlast this page. @param {string} key */
  isStored(key) {
    return !this.#unstored.has(this.#scope + key);
  }

  /**
   * The records with this prefix. Those that may expire, and were not used for `keptFor` ms, are removed.
   * @param {string} prefix @param {number} keptFor @param {(record: {stage?: string}) => boolean} mayExpire
   */
  recent(prefix, keptFor, mayExpire = () => true) {
    const keys = this.keys(prefix);
    for (const key of keys) {
      const record = this.read(key);
      if (Date.now() - record?.usedAt > keptFor && mayExpire(record)) this.remove(key);
    }
    return keys.map((key) => this.read(key)).filter(Boolean);
  }

  /** @param {string} key */
  read(key) {
    const record = this.#parsed(key);
    return record?.format === FORMAT ? record : null;
  }

  /** @param {string} key @param {object} fields */
  write(key, fields) {
    if (!isSaving || this.#parsed(key)?.format > FORMAT) return;
    const text = JSON.stringify({ format: FORMAT, ...fields });
    try {
      this.#stores.localStorage.setItem(this.#scope + key, text);
      this.#unstored.delete(this.#scope + key);
    } catch {
      this.#unstored.set(this.#scope + key, text);
    }
  }

  /** @param {string} key */
  remove(key) {
    this.#unstored.delete(this.#scope + key);
    safely(() => this.#stores.localStorage.removeItem(this.#scope + key));
  }

  /** @param {string} key */
  #parsed(key) {
    const name = this.#scope + key;
    return safely(() => JSON.parse(this.#unstored.get(name) ?? this.#stores.localStorage.getItem(name) ?? ""));
  }
}
