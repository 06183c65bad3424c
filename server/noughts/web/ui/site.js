// Where this site is, and where in it this page is. A proxy may have put it under any path.

const ROOT = new URL(document.baseURI);
// The base is written relative to the first address, and must not move with later ones.
document.querySelector("base")?.setAttribute("href", ROOT.href);

/** @param {string} name */
const setting = (name) => document.querySelector(`meta[name="${name}"]`)?.getAttribute("content");

/** Names this server's records, among those of others under the same host. */
export const SCOPE = ROOT.pathname.slice(1);
export const HAS_STRANGERS = !setting("no-strangers");

// The server cannot see that it is under a path. Once told, it warns its operator.
if (SCOPE && !setting("public-url")) fetch("?sub-path", { method: "HEAD" }).catch(() => {});

/** The page's section, such as "r", and the code that follows it. */
export function here() {
  const [section, code = ""] = location.pathname.slice(ROOT.pathname.length).split("/");
  return [section, code.toUpperCase()];
}

// A chat app may escape the signs. A full stop at the key's end is the sentence's.
const KEY = /(?:#|%23)key(?:=|%3D)((?:\.*[\w%~-])*)/i;

/** The key in a personal link or a sentence, or null, and the text without it. @param {string} text */
export function splitKey(text) {
  const found = KEY.exec(text);
  return { key: found && new URLSearchParams(`key=${found[1]}`).get("key"), rest: text.replace(KEY, "") };
}

/** The key in this page's address, or null. It is taken out of the address bar and the Back button's list. */
export function takeKey() {
  const { key } = splitKey(location.href);
  if (key !== null) history.replaceState(history.state, "", location.href.split(KEY)[0]);
  return key;
}

/** An address for this browser. @param {string} path From the site's root, as the server writes it. */
export const at = (path) => ROOT.href + path.slice(1);

/** An address for other people. @param {string} path */
export const shared = (path) => (setting("public-url") ?? ROOT.href.slice(0, -1)) + path;

/** A room's path. A tournament's room is reached through the tournament. @param {State} state */
export const pathOf = ({ room, match }) => (match ? `t/${match.tournament}` : `r/${room}`);

/** Whether a shared link works on this computer alone. */
export const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(new URL(shared("/")).hostname);

/** @param {string} path */
export const qrCode = (path) => at(`${path}/qr.svg?${location.protocol.slice(0, -1)}`);

/** What going back does, and the address from which it does so. @type {{close(): void, href: string} | null} */
let layer = null;

/**
 * Lets the browser's Back and the Escape key close something that covers the page.
 * @param {() => void} close @returns {() => void} The action of its own Close button.
 */
export function closable(close) {
  if (layer?.href !== location.href) history.pushState(null, "", location.href);
  const own = { close, href: location.href };
  layer = own;
  return () => layer === own && history.back();
}

/** Changes the address, with no load. @param {string} path */
export function moveTo(path) {
  history[layer ? "replaceState" : "pushState"](null, "", at(path));
  layer = null;
}

addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && layer?.href === location.href && !document.querySelector("dialog[open]")) history.back();
});
addEventListener("popstate", () => {
  // A personal link that was opened in this very tab is no step back.
  if (location.hash.startsWith("#key=")) return;
  const closing = layer?.href === location.href ? layer : null;
  layer = null;
  // Any other step back starts afresh, from the address and the saved seats.
  if (closing) closing.close();
  else location.reload();
});
