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
  reveal("problem");
  announce(error.message);
}

/** An event handler that runs `action` once at a time. It clears the last complaint, and makes one on failure. */
export function attempt(action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault?.();
    if (busy) return;
    busy = true;
    setLine("problem", null);
    try {
      await action(event);
    } catch (error) {
      complain(error);
    } finally {
      busy = false;
    }
  };
}

const DOUBLE_TAP = { ms: 350, px: 24 };

/** The second half of a double tap must not land on whatever the first half has put under the finger. */
export function ignoreStrayTaps() {
  let last = null;
  const check = (event) => {
    if (event.detail === 0) return;
    const control = event.target.closest("button, a");
    const near = last && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP.px;
    const again = event.detail > 1 || (event.pointerType === "touch" && event.timeStamp - last?.at < DOUBLE_TAP.ms);
    if (near && again && control && control !== last.control) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { x: event.x, y: event.y, at: event.timeStamp, control };
    }
  };
  addEventListener("click", check, { capture: true });
}

export const reveal = (id) => byId(id).scrollIntoView({ block: "nearest" });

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
