// The person's own name. This alone decides which typed names are remembered as that, and when strangers may get it.
import { Records, safely } from "./records.js";

/** The key of the name, which is plain text. */
export const NAME = "noughts.name";
/** The key of a record of the last name that the person saw go to strangers. */
export const AGREED = "noughts.name-for-strangers";

/** Whether the server shows this typed name so, give or take a namesake's number. @param {string} typed @param {string} [shown] */
export const isShownAs = (typed, shown) => shown?.replace(/ \(\d+\)$/, "") === (typed.trim() || "Anonymous");

export class OwnName {
  /** Shows the person a name that strangers would get. Gives their choice, or null. @type {(name: string) => Promise<string | null>} */
  confirm = async () => null;
  #stores;
  #records;
  /** The name, if the browser would not store it. @type {string | null} */
  #unstored = null;
  /** The name that was typed on this very page, which needs no showing. */
  #justTyped = "";

  /** @param {{localStorage: Storage}} stores */
  constructor(stores) {
    this.#stores = stores;
    this.#records = new Records(stores);
  }

  get text() {
    return this.#unstored ?? safely(() => this.#stores.localStorage.getItem(NAME)) ?? "";
  }

  /**
   * Remembers a name, unless it was typed for one of two players on one device. A tournament's never comes here.
   * @param {string} name @param {"friends" | "strangers" | "one_device"} typedFor
   */
  note(name, typedFor) {
    if (typedFor === "one_device") return;
    this.#unstored = this.#justTyped = name;
    safely(() => {
      this.#stores.localStorage.setItem(NAME, name);
      this.#unstored = null;
    });
    if (typedFor === "strangers" && name) this.#records.write(AGREED, { name });
    else if (!name || !this.isAgreed(name)) this.#records.remove(AGREED);
  }

  /** Forgets a name that the site has refused, or that a host has taken away. @param {unknown} name */
  forget(name) {
    if (name === this.text) this.note("", "friends");
  }

  /** Whether strangers may get this name with no more ado. @param {string} name */
  isAgreed(name) {
    return !name || this.#records.read(AGREED)?.name === name;
  }

  /** The name that strangers are to get in place of this one, or null if the person backs out. @param {string} name */
  async forStrangers(name) {
    if (this.isAgreed(name)) return name;
    const chosen = name === this.#justTyped ? name : await this.confirm(name);
    if (chosen !== null) this.note(chosen, "strangers");
    return chosen;
  }
}
