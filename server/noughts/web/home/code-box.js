// Opens whatever the code box names: a room, a tournament or a finished game. The server finds the code in the text.
import { t } from "../language.js";
import { codeOf } from "../net/socket.js";
import { verbatim } from "../ui/dom.js";
import { at, shared, splitKey } from "../ui/site.js";

const LIKE_A_CODE = /\b[a-z\d]{3}\W?[a-z\d]{3}\b/i;
// The host in a link, with or without its scheme, or in a `noughts join` command.
const HOSTS = [/:\/\/([\w.:[\]-]+)/, /([\w-]+[.:][\w.:-]+)(?:\/\S*)?\/[rt]\//, /-server[ =]([\w.:[\]-]+)/];

/**
 * This site may have other names than the two that the page knows, so the text is judged only once the server has
 * found nothing in it.
 * @param {string} text
 */
function whyNotFound(text) {
  const host = HOSTS.map((pattern) => pattern.exec(text)?.[1].toLowerCase()).find(Boolean);
  if (host && ![location.host, new URL(shared("/")).host].includes(host)) {
    return t("That link is for another site, {site}. Open it in your browser's address bar.", { site: verbatim(host) });
  }
  const ending = text.replace(/.*\/[rt]\//s, "");
  // The server reads the digits of any script, and full-width letters.
  if (LIKE_A_CODE.test(ending.normalize("NFKC").replace(/\p{Nd}/gu, "0"))) return null;
  const example = verbatim("K7QF2M");
  return t("A code has six letters and digits, like {example}.", { example });
}

/**
 * @param {import("../net/room-client.js").RoomClient} client
 * @param {import("../net/tournament-client.js").TournamentClient} tournament
 * @param {string} pasted @param {(key: string | null) => void} goTo
 */
export async function openNamed(client, tournament, pasted, goTo) {
  // The link may be another site's, whose key this server must not see.
  const { key, rest: text } = splitKey(pasted);
  if (text.includes("/review?")) return location.assign(at((await client.query({ type: "review", moves: text })).link));
  try {
    await client.find(text);
  } catch (noRoom) {
    if (codeOf(noRoom) !== "unknown_room") throw noRoom;
    await tournament.find(text).catch(() => {
      const why = whyNotFound(text);
      throw why ? new Error(why) : noRoom;
    });
  }
  goTo(key);
}
