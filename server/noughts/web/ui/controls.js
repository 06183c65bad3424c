// What a control does when it is used: it shows at once that it is at work, and any failure appears beside it.

import { codeOf, turnedAway } from "../net/socket.js";
import { announce, byId, dialog, reveal, setLine } from "./dom.js";

/**
 * Puts the page's one complaint after the control's group, or after the element that the group names.
 * @param {unknown} error @param {Element} control
 */
export function complain(error, control) {
  const message = error instanceof Error ? error.message : String(error);
  const group = control.closest("[data-problem]");
  const named = group?.getAttribute("data-problem");
  (named ? byId(named) : group)?.after(byId("problem"));
  byId("problem").dataset.code = codeOf(error);
  setLine("problem", message);
  reveal("problem");
  announce(message);
}

/** Takes the complaint down; given codes, only one that has one of them. @param {string[]} codes */
export function withdrawComplaint(...codes) {
  if (!codes.length || codes.includes(byId("problem").dataset.code ?? "")) setLine("problem", null);
}

/**
 * Runs `action`, unless a control of the same group is still at work.
 * @param {Element} control
 * @param {() => unknown} action
 */
export async function attempt(control, action) {
  if (
    (control.closest("[data-problem]") ?? control.parentElement)?.querySelector("[aria-busy]") ||
    control.closest("[aria-busy]")
  )
    return;
  withdrawComplaint();
  control.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    if (control.isConnected) complain(error, control);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** @param {Record<string, () => unknown>} actions */
export function onClick(actions) {
  for (const [id, action] of Object.entries(actions)) {
    const control = byId(id);
    control.addEventListener("click", () => attempt(control, action));
  }
}

/**
 * For the "yes" of the dialog `confirm-ID`. It closes at once, and its answer shows as the work of the control that asked.
 * @param {string} id @param {() => unknown} action
 */
export const confirming = (id, action) => () => {
  dialog(`confirm-${id}`).close();
  attempt(byId(id), action);
};

/** @param {string} id @param {() => unknown} action */
export function onSubmit(id, action) {
  const form = /** @type {HTMLFormElement} */ (byId(id));
  form.querySelector("textarea")?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("input", () => withdrawComplaint());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form.querySelector("[type=submit]") ?? form, action);
  });
}

/**
 * Says in `#offline` when the server does not answer, on a page that has no room.
 * @param {import("../net/room-client.js").RoomClient} client
 */
export function showOutages(client, redraw = () => {}) {
  client.onChange = () => {
    const trouble = client.isConnected
      ? ""
      : client.isRefused
        ? turnedAway().message
        : "The server is not answering. Trying again…";
    if (byId("offline").textContent === trouble) return;
    setLine("offline", trouble);
    announce(trouble || "Reconnected.");
    if (client.isConnected) withdrawComplaint("unreachable");
    redraw();
  };
}

const REFRESH_MS = 5000;

/**
 * Runs `refresh` now, and again every few seconds while the page is in view, until it returns false.
 * @param {() => Promise<boolean>} refresh @returns {() => void} Brings the next run forward.
 */
export function keepFresh(refresh) {
  let [wake, isDue] = [() => {}, false];
  const soon = () => {
    isDue = true;
    wake();
  };
  document.addEventListener("visibilitychange", soon);
  (async () => {
    while (document.hidden || (await refresh())) {
      await new Promise((resolve) => {
        wake = () => resolve(null);
        setTimeout(wake, isDue ? 0 : REFRESH_MS);
      });
      isDue = false;
    }
  })();
  return soon;
}
