// The few ways in which pages touch the document. Text is only ever set as text.
//
// A browser's translator rewrites the document, so what is on show is compared with what was last written here, and
// never with what the document now holds.
import { addIcons } from "./icons.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a select or a button. @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {Element} parent @param {string} className */
export const part = (parent, className) => /** @type {HTMLElement} */ (parent.querySelector(`.${className}`));

/** @param {string} id */
export function fromTemplate(id) {
  const made = document.importNode(/** @type {HTMLTemplateElement} */ (byId(`${id}-template`)).content, true);
  addIcons(made);
  return made;
}

/** The life of the page that is on show. One document shows several pages in turn, and its clients outlive them all. */
let lifetime = new AbortController();

/**
 * Listens until the page that is now on show ends.
 * @param {EventTarget} target @param {string} type @param {() => void} listener
 */
export const listen = (target, type, listener) => target.addEventListener(type, listener, { signal: lifetime.signal });

/** Repeats an action until the page that is now on show ends. @param {number} ms @param {() => void} action */
export function every(ms, action) {
  const timer = setInterval(action, ms);
  lifetime.signal.addEventListener("abort", () => clearInterval(timer));
}

export function endPage() {
  lifetime.abort();
  lifetime = new AbortController();
}

/** @param {string} id @param {string} [title] */
export function showPage(id, title) {
  endPage();
  document.querySelector("main")?.replaceChildren(fromTemplate(id));
  setTitle(title ? `${title} · noughts` : "noughts");
  document.body.dataset.page = id;
  for (const button of document.querySelectorAll(".dismiss"))
    button.addEventListener("click", () => button.closest("dialog")?.close());
  for (const link of document.querySelectorAll("nav a"))
    link.setAttribute("aria-current", link.getAttribute("data-page") === id ? "page" : "false");
}

const VERBATIM = /\u2068(.*?)\u2069/gs;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufefc]/;

/**
 * Marks a name, a code or a count in a sentence, so that it is not translated and cannot reorder the words around it.
 * @param {string} text
 */
export const verbatim = (text) => `\u2068${text}\u2069`;

/**
 * Text for a title or an attribute, which can hold no element. The marks stay only where two directions meet.
 * @param {string} text
 */
export const plain = (text) => (RIGHT_TO_LEFT.test(text) ? text : text.replace(VERBATIM, "$1"));

/** @param {string} text @returns {Child[]} */
const nodesOf = (text) =>
  text
    .split(VERBATIM)
    .map((piece, index) =>
      index % 2 ? Object.assign(document.createElement("bdi"), { textContent: piece, translate: false }) : piece,
    )
    .filter(Boolean);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flatMap((child) => (typeof child === "string" ? nodesOf(child) : [child])));
  return made;
}

/**
 * @param {string} className @param {string} label The name that is read out, or "" if that is the button's text.
 * @param {() => unknown} onclick @param {Child[]} children
 */
export function newButton(className, label, onclick, ...children) {
  const made = Object.assign(element("button", className, ...children), { type: "button", onclick });
  if (label) made.setAttribute("aria-label", label);
  return made;
}

/** A message whose blanks are elements. @param {string} message @param {Record<string, Child[]>} blanks */
export const around = (message, blanks) =>
  message.split(/\{(\w+)\}/).flatMap((piece, index) => (index % 2 ? blanks[piece] : [piece]));

/** What was last written to each element. @type {WeakMap<Element, string>} */
const written = new WeakMap();
/** The verbatim parts of each element's text. @type {WeakMap<Element, Node[]>} */
const blanksOf = new WeakMap();

/**
 * Sets an element's text, keeps its icon, and says whether the text changed. If only verbatim parts differ, as in a
 * countdown, the words around them stay.
 * @param {Element | string} elementOrId @param {string} text
 */
export function setText(elementOrId, text) {
  const target = typeof elementOrId === "string" ? byId(elementOrId) : elementOrId;
  const old = written.get(target) ?? "";
  if (old === text && (text || !target.firstChild)) return false;
  written.set(target, text);
  const [nodes, blanks] = [nodesOf(text), blanksOf.get(target) ?? []];
  const fresh = nodes.filter((node) => typeof node !== "string");
  const isSameSentence = old.replace(VERBATIM, "\0") === text.replace(VERBATIM, "\0");
  if (text && isSameSentence && blanks.every((blank) => target.contains(blank))) {
    for (const [index, blank] of blanks.entries()) blank.textContent = fresh[index].textContent;
  } else {
    target.replaceChildren(...target.querySelectorAll(".icon"), ...nodes);
    blanksOf.set(target, fresh);
  }
  return true;
}

/**
 * Sets a list's rows. Those that have not changed stay, so a button is not replaced under a finger.
 * @param {Element} list @param {Element[]} rows
 */
export function setRows(list, rows) {
  for (const [index, row] of rows.entries()) {
    const old = list.children[index];
    written.set(row, row.outerHTML);
    if (!old) list.append(row);
    else if (written.get(old) !== written.get(row)) old.replaceWith(row);
  }
  while (list.children.length > rows.length) list.lastElementChild?.remove();
}

/** @param {string} title */
export function setTitle(title) {
  if (written.get(document.head) !== title) document.title = plain(title);
  written.set(document.head, title);
}

/** Shows or hides each element, by its id. @param {Record<string, unknown>} visible */
export function setVisible(visible) {
  for (const [id, isVisible] of Object.entries(visible)) byId(id).hidden = !isVisible;
}

/** Shows an element with this text, or with none hides it. @param {string} id @param {string | null | false} [text] */
export function showText(id, text) {
  byId(id).hidden = !text;
  return setText(id, text || "");
}

const KEPT_ANNOUNCEMENTS = 30;

/** Has a screen reader read the text out. @param {string | null} text */
export function announce(text) {
  if (!text) return;
  const log = byId("announcer");
  log.append(element("p", "", text));
  if (log.children.length > KEPT_ANNOUNCEMENTS) log.firstChild?.remove();
}

/** Empties the log of what was read out, in which a name that the host has taken away must not linger. */
export const forgetAnnouncements = () => byId("announcer").replaceChildren();

/** @param {string} id */
export const reveal = (id) => byId(id).scrollIntoView({ block: "nearest" });

/**
 * Redraws. If that hides or disables the control in focus, the focus goes to the heading, and is not lost.
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const focused = document.activeElement ?? document.body;
  redraw();
  if (!focused.isConnected || focused.closest("[hidden], :disabled, dialog:not([open])"))
    byId("status").focus({ preventScroll: true });
}
