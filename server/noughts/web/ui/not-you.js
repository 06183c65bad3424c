// "Not you?" forgets the person who last used this browser. Any page can offer it with a button of the class `not-you`.
// The switches stay, as they suit the device. Nothing goes to the server, so a host can still give a place back.

import { sentences, t } from "../language.js";
import { AGREED, NAME } from "../saved/name.js";
import { PENDING } from "../saved/pending.js";
import { prefer } from "../saved/preferences.js";
import { Records, safely, stopSaving } from "../saved/records.js";
import { LINK } from "../saved/seats.js";
import { agrees } from "./ask.js";
import { client, tournament } from "./clients.js";
import { SCOPE } from "./site.js";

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

function forgetPerson() {
  const [own, common] = [new Records(window, SCOPE), new Records(window)];
  for (const key of OF_A_SERVER.flatMap((prefix) => own.keys(prefix))) own.remove(key);
  for (const key of OF_ALL_SERVERS) common.remove(key);
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only on https
  document.cookie = `lang=; Path=/${SCOPE}; Max-Age=0`;
  prefer({ secondName: "" });
  own.write(FRESH_START, { at: Date.now() });
  forgetTab();
}

function whatIsAtStake() {
  const [{ seats }, { saved }] = [client, tournament];
  const host = t(
    "This browser is the host of a tournament. Without the spare link, nobody could run it or see its report.",
  );
  const game = t("You are in the middle of a game. If you start fresh, you cannot go back to it.");
  const place = t("You are in a tournament. If you start fresh, only the host can let you back in.");
  const isHost = [...saved.kept(), ...saved.hidden()].some((each) => each.host);
  const hasPlace = saved.all().some((each) => !each.host && !each.isOver);
  return sentences(isHost && host, hasPlace && place, seats.all().some(({ stage }) => stage === "live") && game);
}

/** @param {() => void} hangUp */
export function wireNotYou(hangUp) {
  // The other tabs still hold the tokens, and would save them again.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== SCOPE + FRESH_START || !newValue) return;
    forgetTab();
    hangUp();
    location.reload();
  });
  document.addEventListener("click", async ({ target }) => {
    if (!(target instanceof Element && target.closest(".not-you"))) return;
    const detail = whatIsAtStake();
    // Translators: asked before this browser forgets the name, the games and the progress of the last person.
    const question = t("Start fresh?");
    if (detail && !(await agrees({ question, detail, no: t("Keep it"), yes: t("Yes, start fresh") }))) return;
    hangUp();
    forgetPerson();
    location.reload();
  });
}
