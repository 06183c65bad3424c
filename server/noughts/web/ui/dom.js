// The few ways in which pages touch the document. Text is only ever set as text.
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

/** @param {string} id @param {string} title */
export function showPage(id, title) {
  document.querySelector("main")?.replaceChildren(fromTemplate(id));
  document.title = title;
  document.body.dataset.page = id;
  for (const link of document.querySelectorAll("nav a"))
    link.setAttribute("aria-current", link.getAttribute("data-page") === id ? "page" : "false");
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {Element} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Changes the words of a control, and keeps its icon. @param {Element} control @param {string} text */
export function setWords(control, text) {
  if (control.lastChild && control.lastChild.textContent !== text) control.lastChild.textContent = text;
}

/**
 * Shows a paragraph with this text, or hides it if there is none.
 * @param {string} id
 * @param {string | null | false} text
 */
export function setLine(id, text) {
  setText(byId(id), text || "");
  byId(id).hidden = !text;
}

/** Lets each `.dismiss` button close its dialog. */
export function wireDialogs() {
  for (const button of document.querySelectorAll(".dismiss"))
    button.addEventListener("click", () => button.closest("dialog")?.close());
}

const KEPT_ANNOUNCEMENTS = 30;

/** @param {string | null} text */
export function announce(text) {
  if (!text) return;
  const log = byId("announcer");
  log.append(element("p", "", text));
  if (log.children.length > KEPT_ANNOUNCEMENTS) log.firstChild?.remove();
}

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
