// The key in a personal link. It is the link's fragment, which a browser sends to no server.
import { safely } from "../saved/records.js";
import { here, SCOPE, shared } from "./site.js";

// A full stop at its end is the sentence's.
const KEY = /(?:#|%23)key=((?:\.*[\w%~-])*)/;

/** @param {string} path @param {string} key */
export const personalLink = (path, key) => `${shared(path)}#key=${encodeURIComponent(key)}`;

/** The key in a link or a sentence, or null, and the text without it. @param {string} text */
export function splitKey(text) {
  const found = KEY.exec(text);
  return { key: found && new URLSearchParams(`key=${found[1]}`).get("key"), rest: text.replace(KEY, "") };
}

const keptAs = () => `${SCOPE}noughts.key.${here().join(".").toUpperCase()}`;

/** The key in this page's address, or null. It is taken out of the address bar and the Back button's list. */
export function takeKey() {
  const { key } = splitKey(location.hash);
  if (key !== null) history.replaceState(null, "", location.pathname + location.search);
  return key;
}

/** The key that this tab was still trying here when it was reloaded, or null. */
export const keptKey = () => safely(() => sessionStorage.getItem(keptAs()));

/**
 * The address no longer has the key, so the tab keeps it until the server has answered.
 * @param {string} key @param {() => Promise<unknown>} use
 */
export async function keepingKey(key, use) {
  const name = keptAs();
  // A page that is closing hangs up, which can end `use` with no answer.
  const closing = new AbortController();
  addEventListener("pagehide", () => closing.abort(), { capture: true, once: true });
  safely(() => sessionStorage.setItem(name, key));
  await use();
  safely(() => !closing.signal.aborted && sessionStorage.getItem(name) === key && sessionStorage.removeItem(name));
}

/** For a personal link to the page that is open, which the browser does not load again. @param {(key: string) => void} use */
export function onKey(use) {
  addEventListener("hashchange", () => {
    const key = takeKey();
    if (key !== null) use(key);
  });
}
