// Forgetting the person who last used this browser. Its switches stay, as they suit the device.
import { AGREED, NAME } from "./name.js";
import { PENDING } from "./pending.js";
import { prefer } from "./preferences.js";
import { Records, safely, stopSaving } from "./records.js";
import { LINK } from "./seats.js";

const FRESH_START = "noughts.fresh-start";
const OF_A_SERVER = ["noughts.seat.", "noughts.entry.", "noughts.tournament.", "noughts.hidden.", LINK, PENDING];
const OF_ALL_SERVERS = [NAME, AGREED, "noughts.progress"];

/** Forgets which seat is this tab's. */
function forgetTab() {
  stopSaving();
  safely(() => {
    for (const key of Object.keys(sessionStorage)) if (key.includes("noughts.")) sessionStorage.removeItem(key);
  });
}

/** @param {string} scope */
export function forgetPerson(scope) {
  const [own, common] = [new Records(window, scope), new Records(window)];
  for (const key of OF_A_SERVER.flatMap((prefix) => own.keys(prefix))) own.remove(key);
  for (const key of OF_ALL_SERVERS) common.remove(key);
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only on https
  document.cookie = `lang=; Path=/${scope}; Max-Age=0`;
  prefer({ secondName: "" });
  own.write(FRESH_START, { at: Date.now() });
  forgetTab();
}

/** For the other tabs, which still hold the tokens and would save them again. @param {string} scope @param {() => void} then */
export function onForgotten(scope, then) {
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== scope + FRESH_START || !newValue) return;
    forgetTab();
    then();
  });
}
