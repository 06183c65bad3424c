// Opening a personal link. Nothing that is saved changes until the server has said whose place the key holds.
import { t } from "../language.js";
import { codeOf, Refused } from "../net/socket.js";
import { agrees } from "../ui/ask.js";
import { complain, withdrawComplaint } from "../ui/controls.js";
import { byId } from "../ui/dom.js";
import { nameInText } from "../ui/names.js";

/**
 * @import { KnownTournament } from "../net/known-tournament.js"
 * @import { TournamentClient } from "../net/tournament-client.js"
 */

const WRONG = t("That personal link is wrong or out of date.");

/** @param {KnownTournament} saved @param {KnownTournament} linked */
const agreesToSwitch = (saved, linked) =>
  agrees({
    question: linked.me ? t("Take that player's place here?") : t("Be the host here?"),
    detail: saved.me
      ? t("This browser already plays as {name} in this tournament, and would forget that place.", {
          name: nameInText(saved.me.name),
        })
      : t(
          "This browser is the host of this tournament, and would forget that. Only the spare link would bring it back.",
        ),
    no: t("Stay as I am"),
    yes: t("Yes, switch"),
  });

/** @param {TournamentClient} tournament @param {string} code @param {string} key */
export async function addPlace(tournament, code, key) {
  withdrawComplaint();
  try {
    const token = tournament.saved.get(code)?.token;
    if (token === key) return;
    const linked = await tournament.placeOf(code, key);
    if (!linked) throw new Refused("bad_token", WRONG);
    const saved = token && (await tournament.placeOf(code, token));
    if (!saved || (await agreesToSwitch(saved, linked))) await tournament.takePlace(key, linked.role === "host");
  } catch (error) {
    // The heading says so.
    if (codeOf(error) !== "unknown_tournament") complain(error, byId("status"));
  }
}
