// What a control does when it is used: it shows at once that it is at work, and any failure appears beside it.

import { sentences, t } from "../language.js";
import { codeOf, messageOf, Refused, turnedAway } from "../net/socket.js";
import { client } from "./clients.js";
import { announce, byId, dialog, field, listen, reveal, setText, showText } from "./dom.js";

/** The messages in `#problem`. Requests that wait together can fail together, and each is named. @type {string[]} */
let complaints = [];

/**
 * Shows the failure after the control's group, or after the element that the group names. If the group is out of
 * sight, it goes under the heading.
 * @param {unknown} error @param {Element} control
 */
export function complain(error, control) {
  const message = messageOf(error);
  if (!message) return;
  const group = control.closest("[data-problem]");
  const place = byId(group?.getAttribute("data-problem") ?? "") ?? group;
  const isInSight = place?.isConnected && !group?.closest("[hidden], dialog:not([open])");
  (isInSight ? place : byId("status")).after(byId("problem"));
  const isRefusal = Boolean(codeOf(error));
  const earlier = isRefusal && !byId("problem").hidden && byId("problem").dataset.code ? complaints : [];
  complaints = [...new Set([...earlier, message])];
  byId("problem").dataset.code = codeOf(error);
  // A reason that several share is given once, after the last of them.
  const all = complaints.flatMap((each) => each.match(/\S.*?(?:\.(?= )|。|$)/gs) ?? []);
  showText("problem", sentences(...all.filter((each, index) => all.lastIndexOf(each) === index)));
  reveal("problem");
  announce(message);
}

/**
 * Takes the complaint down; given codes, only one that has one of them. The page's own complaints have the code "".
 * @param {string[]} codes
 */
export function withdrawComplaint(...codes) {
  if (!codes.length || codes.includes(byId("problem").dataset.code ?? "")) showText("problem", null);
}

/**
 * Runs `action`, unless this control is still at work, which it shows.
 * @param {Element} control @param {() => unknown} action
 */
export async function attempt(control, action) {
  if (control.hasAttribute("aria-busy")) return;
  withdrawComplaint();
  control.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    // A question is dropped with the control that asked it, but a refusal is still shown.
    if (control.isConnected || !["", "unreachable"].includes(codeOf(error))) complain(error, control);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

let isLeaving = false;

/**
 * Runs an action that leads to another page. On a slow link, a tap on a second way out must not undo the first.
 * @param {() => Promise<unknown>} action @param {string} notDone What is said if the action is given up.
 */
export async function leaveBy(action, notDone = t("Your game was not started.")) {
  if (isLeaving) throw new Error(t("Your first choice is still on its way. Wait a moment."));
  isLeaving = true;
  try {
    await action();
  } catch (error) {
    // A notice of an outage goes when the server is back, but that this did not happen stays true.
    if (error instanceof Refused && error.code === "unreachable")
      throw new Refused("given_up", sentences(notDone, error.message));
    throw error;
  } finally {
    isLeaving = false;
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
 * Opens the dialog `confirm-ID`. Its "yes" closes it at once and runs the action, and the control `ID` shows the work.
 * @param {string} id @param {() => unknown} action
 */
export function confirmThen(id, action) {
  dialog(`confirm-${id}`).showModal();
  byId(`really-${id}`).onclick = () => {
    dialog(`confirm-${id}`).close();
    attempt(byId(id), action);
  };
}

const COPIED_FOR_MS = 2000;

/** Makes a button copy the text of a box. @param {string} buttonId @param {string} boxId */
export function wireCopying(buttonId, boxId, words = t("Copy link")) {
  const [button, box] = [byId(buttonId), field(boxId)];
  async function copy() {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    try {
      await navigator.clipboard.writeText(box.value);
    } catch {
      // The clipboard API exists only on https and localhost, so a home network needs the old command.
      box.select();
      if (!document.execCommand("copy")) throw new Error(t("The text is selected: copy it from there."));
      focused.focus();
    }
    setText(button, t("Copied"));
    announce(t("Copied."));
    setTimeout(() => setText(button, words), COPIED_FOR_MS);
  }
  onClick({ [buttonId]: copy });
}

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

/** Says in `#offline` when the server does not answer, on a page that has no room. */
export function showOutages(redraw = () => {}) {
  let isTrying = false;
  listen(client, "change", async () => {
    const { isConnected, isRefused } = client.connection;
    const why = isRefused ? turnedAway().message : t("The server is not answering. Trying again…");
    if (!showText("offline", !isConnected && why)) return;
    announce(isConnected ? t("Reconnected.") : why);
    if (isConnected) withdrawComplaint("unreachable");
    redraw();
    if (isConnected || isTrying) return;
    // The request that failed may have given up, and only an answer takes the notice down.
    isTrying = true;
    await client.query({ type: "ping" }, () => !client.connection.isConnected).catch(() => {});
    isTrying = false;
  });
}

const REFRESH_MS = 5000;

/**
 * Runs `refresh` now, and again every few seconds while the page is in view, until it returns false.
 * @param {() => Promise<boolean>} refresh @param {number} whileHidden The ms between runs while it is out of view.
 * @returns {() => void} Brings the next run forward.
 */
export function keepFresh(refresh, whileHidden = Infinity) {
  let [wake, isDue, ranAt] = [() => {}, false, 0];
  const run = () => {
    if (document.hidden && performance.now() - ranAt < whileHidden) return true;
    ranAt = performance.now();
    return refresh();
  };
  const soon = () => {
    isDue = true;
    wake();
  };
  document.addEventListener("visibilitychange", soon);
  (async () => {
    while (await run()) {
      await new Promise((resolve) => {
        wake = () => resolve(null);
        setTimeout(wake, isDue ? 0 : REFRESH_MS);
      });
      isDue = false;
    }
  })();
  return soon;
}

const DOUBLE_TAP = { ms: 550, px: 24 };

/**
 * Makes a double tap one action. Its second half must not land on the same control, nor on whatever the first has put
 * under the finger. Only a control marked `data-repeats`, such as Undo, takes both.
 */
export function ignoreDoubleTaps() {
  let last = { x: NaN, y: NaN, at: 0, control: /** @type {Element | null} */ (null) };
  // Safari's clicks do not say that they came from a finger.
  let byFinger = false;
  /** @param {MouseEvent} event */
  const check = (event) => {
    const control = /** @type {Element} */ (event.target).closest("button, a");
    if (event.detail === 0 || !control) return;
    const near = Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP.px;
    const again = byFinger ? event.timeStamp - last.at < DOUBLE_TAP.ms : event.detail > 1;
    if (near && again && !(control === last.control && control.hasAttribute("data-repeats"))) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { x: event.x, y: event.y, at: event.timeStamp, control };
    }
  };
  /** @param {PointerEvent} event */
  const notePointer = ({ pointerType }) => {
    byFinger = pointerType !== "mouse";
  };
  addEventListener("pointerdown", notePointer, { capture: true });
  addEventListener("click", check, { capture: true });
}
