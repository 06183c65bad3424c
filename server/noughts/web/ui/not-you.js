// "Not you?", for a device that people share. Any page can offer it with a button of the class `not-you`.
// The server is told nothing, so the earlier person's place is still there for a host to give back.
import { sentences, t } from "../language.js";
import { forgetPerson, onForgotten } from "../saved/person.js";
import { agrees } from "./ask.js";
import { SCOPE } from "./site.js";

/**
 * @import { Seats } from "../saved/seats.js"
 * @import { SavedTournaments } from "../saved/tournaments.js"
 */

/** @param {Seats} seats @param {SavedTournaments} tournaments */
function whatIsAtStake(seats, tournaments) {
  const host = t(
    "This browser is the host of a tournament. Without the spare link, nobody could run it or see its report.",
  );
  const game = t("This browser has a game in progress, and could not go back to it.");
  const place = t("This browser has a place in a tournament, and only the host could give it back.");
  const isHost = [...tournaments.kept(), ...tournaments.hidden()].some((each) => each.host);
  const hasPlace = tournaments.all().some((each) => !each.host && !each.isOver);
  return sentences(isHost && host, hasPlace && place, seats.all().some(({ stage }) => stage === "live") && game);
}

/** @param {Seats} seats @param {SavedTournaments} tournaments @param {() => void} hangUp */
export function wireNotYou(seats, tournaments, hangUp) {
  onForgotten(SCOPE, () => {
    hangUp();
    location.reload();
  });
  document.addEventListener("click", async ({ target }) => {
    if (!(target instanceof Element && target.closest(".not-you"))) return;
    const detail = whatIsAtStake(seats, tournaments);
    // Translators: asked before this browser forgets the name, the games and the progress of the last person.
    const question = t("Start fresh?");
    if (detail && !(await agrees({ question, detail, no: t("Keep it"), yes: t("Yes, start fresh") }))) return;
    hangUp();
    forgetPerson(SCOPE);
    location.reload();
  });
}
