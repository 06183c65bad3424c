// A list on the front page. However long it is, it shows a few rows until it is asked for more.

import { t, tn } from "../language.js";
import { element, newButton, plain, setRows, setText } from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";

const FEW = 3;

/**
 * @typedef {object} Row
 * @property {string} href
 * @property {() => Child[]} title Makes new nodes, as a row is drawn many times.
 * @property {string} detail
 * @property {string} verb
 * @property {boolean} [isDue] It waits for the person.
 * @property {{label: string, action(): void}} [dismissal]
 * @property {() => void} [onOpen]
 */

/** Wires the list in this section, and gives the function that shows its rows. @param {HTMLElement} section */
export function wireListing(section) {
  const list = /** @type {HTMLElement} */ (section.querySelector("ul"));
  const more = /** @type {HTMLElement} */ (section.querySelector("button"));
  /** @type {Row[]} */
  let rows = [];
  let showsAll = false;

  /**
   * A row's element. One that looks the same is kept, so its actions are looked up when it is used.
   * @param {Row} row @param {number} index
   */
  function item({ href, title, detail, verb, isDue, dismissal }, index) {
    const about = element("span", "", element("span", "title", ...title()), " ", element("small", "", detail));
    const link = element("a", isDue ? "is-due" : "", about, " ", element("strong", "", verb));
    link.setAttribute("href", href);
    link.addEventListener("click", () => rows[index].onOpen?.());
    if (!dismissal) return element("li", "", link);
    const button = newButton("quiet", plain(dismissal.label), () => rows[index].dismissal?.action());
    setIcon(button, "no");
    return element("li", "", link, button);
  }

  /** Shows these rows. The focus stays with its row, or else in the list. @param {Row[]} latest */
  function show(latest) {
    rows = latest;
    const focused = list.querySelector(":focus");
    const href = focused?.closest("li")?.querySelector("a")?.getAttribute("href");
    setRows(list, (showsAll ? rows : rows.slice(0, FEW)).map(item));
    const links = [...list.querySelectorAll("a")];
    if (focused && focused !== document.activeElement)
      (links.find((link) => link.getAttribute("href") === href) ?? list).focus();
    more.hidden = rows.length <= FEW;
    // Translators: more rows of a list of games or rooms.
    const showMore = tn("Show {count} more", "Show {count} more", rows.length - FEW);
    setText(more, showsAll ? t("Show fewer") : showMore);
  }

  more.addEventListener("click", () => {
    showsAll = !showsAll;
    show(rows);
  });
  return show;
}
