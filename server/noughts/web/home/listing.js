// A list on the front page. However long it is, it shows a few rows until it is asked for more.

import { t, tn } from "../language.js";
import { element, plain, setRows, setText } from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";

const FEW = 3;

/**
 * @typedef {object} Row
 * @property {string} href
 * @property {() => Child[]} title A row is drawn many times, and a node can be in only one drawing.
 * @property {string} detail
 * @property {string} verb
 * @property {boolean} [isDue] It waits for the person.
 * @property {{label: string, action(): void}} [dismissal]
 * @property {() => void} [onOpen]
 */

export class Listing {
  /** @type {Row[]} */
  #rows = [];
  #showsAll = false;
  #list;
  #more;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#list = /** @type {HTMLElement} */ (section.querySelector("ul"));
    this.#more = /** @type {HTMLElement} */ (section.querySelector("button"));
    this.#more.addEventListener("click", () => {
      this.#showsAll = !this.#showsAll;
      this.show(this.#rows);
    });
  }

  /** The focus stays with its row, or else in the list. @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    const focused = this.#list.querySelector(":focus");
    const href = focused?.closest("li")?.querySelector("a")?.getAttribute("href");
    setRows(
      this.#list,
      rows.slice(0, this.#showsAll ? undefined : FEW).map((row, index) => this.#item(row, index)),
    );
    const links = [...this.#list.querySelectorAll("a")];
    if (focused && focused !== document.activeElement)
      (links.find((link) => link.getAttribute("href") === href) ?? this.#list).focus();
    this.#more.hidden = rows.length <= FEW;
    // Translators: more rows of a list of games or rooms.
    const more = tn("Show {count} more", "Show {count} more", rows.length - FEW);
    setText(this.#more, this.#showsAll ? t("Show fewer") : more);
  }

  /**
   * An item that looks the same is kept, so its actions are looked up when it is used.
   * @param {Row} row @param {number} index
   */
  #item({ href, title, detail, verb, isDue, dismissal }, index) {
    const link = element(
      "a",
      isDue ? "is-due" : "",
      element("span", "", element("span", "title", ...title()), " ", element("small", "", detail)),
      " ",
      element("strong", "", verb),
    );
    link.setAttribute("href", href);
    link.addEventListener("click", () => this.#rows[index].onOpen?.());
    if (!dismissal) return element("li", "", link);
    const button = Object.assign(element("button", "quiet"), { type: "button" });
    button.setAttribute("aria-label", plain(dismissal.label));
    button.addEventListener("click", () => this.#rows[index].dismissal?.action());
    setIcon(button, "no");
    return element("li", "", link, button);
  }
}
