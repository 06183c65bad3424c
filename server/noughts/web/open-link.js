// What the person is asked and told as a personal link opens, in a room or a tournament.

import { sentences, t } from "./language.js";
import { isWrongKey, openLink } from "./net/links.js";
import { markOf } from "./net/notation.js";
import { codeOf, Refused } from "./net/socket.js";
import { nameOf } from "./room/words.js";
import { offerSpareLink } from "./tournament/spare-link.js";
import { agrees } from "./ui/ask.js";
import { client, tournament } from "./ui/clients.js";
import { complain, withdrawComplaint } from "./ui/controls.js";
import { byId } from "./ui/dom.js";
import { here } from "./ui/site.js";
import { nameInText } from "./ui/words.js";

/** @import { Held } from "./net/links.js" */

const ONE_USE = "once-";

/** @param {Held} held */
const nameIn = (held) =>
  "seat" in held ? nameOf(held.state, markOf(held.state, held.seat) ?? "X", null) : nameInText(held.name ?? "");

/** @param {Held} own @param {Held} linked */
function agreesToSwitch(own, linked) {
  const [name, yes] = [nameIn(own), t("Yes, switch")];
  if ("seat" in own || "seat" in linked) {
    // Translators: "Your games" is the heading of a list on the front page.
    const detail = t("This browser already plays as {name} in this room. That seat stays in Your games.", { name });
    const question = t("Play as {name} here?", { name: nameIn(linked) });
    return agrees({ question, detail, no: t("Keep my seat"), yes });
  }
  const question = linked.host ? t("Be the host here?") : t("Take that player's place here?");
  const detail = own.host
    ? t("This browser is the host of this tournament, and would forget that. Only the spare link would bring it back.")
    : t("This browser already plays as {name} in this tournament, and would forget that place.", { name });
  return agrees({ question, detail, no: t("Stay as I am"), yes });
}

/** Opens the link that is saved for this page, if any. Whatever becomes of its key, a room's page ends up in the room. */
export async function openSavedLink() {
  const [section, code] = here();
  const link = client.seats.links().find((each) => each.code === code);
  if (!link) return;
  const [isRoom, isOneUse] = [section === "r", link.key.startsWith(ONE_USE)];
  const own = isRoom ? client.seats.seatIn(code) : tournament.saved.get(code);
  withdrawComplaint();
  try {
    const isUsed = await openLink(client, isRoom ? client : tournament, link, own?.token, agreesToSwitch);
    if (isUsed && isOneUse && tournament.known.role === "host")
      offerSpareLink(t("Your spare link is now used up. Show the new one, and keep that."));
  } catch (error) {
    if (isRoom && !client.connection.isInside) await client.open(code);
    const why = isOneUse
      ? t("That link has been used, and works only once.")
      : t("That personal link is wrong or out of date.");
    const wrong = new Refused("bad_token", sentences(why, t("Get a new link on the device that you used last.")));
    // The heading says if there is no such room or tournament.
    if (!codeOf(error).startsWith("unknown_")) complain(isWrongKey(error) ? wrong : error, byId("status"));
  }
}
