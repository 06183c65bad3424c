// The few ways in which pages touch the document. Text is only ever set as text.

export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(`${id}-template`).content.cloneNode(true);

export function showPage(id, title) {
  document.querySelector("main").replaceChildren(fromTemplate(id));
  document.title = title;
}

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Shows a paragraph with this text, or hides it if there is none. */
export function setLine(id, text) {
  setText(byId(id), text ?? "");
  byId(id).hidden = !text;
}

const KEPT_ANNOUNCEMENTS = 30;

export function announce(text) {
  if (!text) return;
  const log = byId("announcer");
  log.append(element("p", "", text));
  if (log.children.length > KEPT_ANNOUNCEMENTS) log.firstChild.remove();
}

export function complain(error) {
  setLine("problem", error.message);
  announce(error.message);
}

/** An event handler that clears the last complaint, and makes a new one if `action` fails. */
export const attempt = (action) => async (event) => {
  event?.preventDefault?.();
  setLine("problem", null);
  try {
    await action(event);
  } catch (error) {
    complain(error);
  }
};

export function onClick(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", attempt(action));
}

/** Redraws. If that hides the control in focus, the focus goes to the heading, and is not lost. */
export function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused !== document.body && (!focused.isConnected || focused.closest("[hidden], dialog:not([open])"))) {
    byId("status").focus({ preventScroll: true });
  }
}

/** The clipboard API exists only on https and localhost, so a home network needs the old command. */
export async function copyFrom(input) {
  const focused = document.activeElement;
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    input.select();
    if (!document.execCommand("copy")) throw new Error("The text is selected: copy it from there.");
    focused.focus();
  }
}
