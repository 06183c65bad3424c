// The key in a personal link. It is the link's fragment, which a browser sends to no server.
import { shared } from "./site.js";

// A full stop at its end is the sentence's.
const KEY = /(?:#|%23)key=((?:\.*[\w%~-])*)/;

/** @param {string} path @param {string} key */
export const personalLink = (path, key) => `${shared(path)}#key=${encodeURIComponent(key)}`;

/** The key in a link or a sentence, or null, and the text without it. @param {string} text */
export function splitKey(text) {
  const found = KEY.exec(text);
  return { key: found && new URLSearchParams(`key=${found[1]}`).get("key"), rest: text.replace(KEY, "") };
}

/** The key in this page's address, or null. It is taken out of the address bar and the history. */
export function takeKey() {
  const { key } = splitKey(location.hash);
  if (key !== null) history.replaceState(null, "", location.pathname + location.search);
  return key;
}

/** For a personal link to the page that is open, which the browser does not load again. @param {(key: string) => void} use */
export function onKey(use) {
  addEventListener("hashchange", () => {
    const key = takeKey();
    if (key !== null) use(key);
  });
}
