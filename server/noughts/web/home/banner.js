// On every page, a banner for the game or the tournament elsewhere that most needs the person, and one for
// the requests that an earlier page left waiting and that did not happen.
import { sentences, t } from "../language.js";
import { OTHER } from "../net/marks.js";
import { awaited } from "../room/choices.js";
import * as words from "../room/words.js";
import { holdsBothSeats } from "../saved/seats.js";
import { announce, byId, element, forgetAnnouncements, part, setText, verbatim } from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";
import { here, pathOf } from "../ui/site.js";
import { facts } from "../ui/words.js";

/** @typedef {{seat: import("../saved/seats.js").SavedSeat, state: State, me: Mark, deadline: Deadline | null}} Game */

// From when this browser entered it, or last had a round there.
const TOURNAMENT_WAITS_MS = 3_600_000;
let wasOfAMatch = false;

/** @param {string} code That of a room or a tournament. @param {string} message */
export function tellOfFailure(code, message) {
  const [box, close] = [byId("not-done"), byId("close-not-done")];
  const text = facts(here()[1] !== code && verbatim(code), message);
  part(box, "what").append(element("p", "", text));
  box.hidden = false;
  announce(text);
  setIcon(close, "no");
  close.onclick = () => {
    part(box, "what").replaceChildren();
    box.hidden = true;
  };
}

/** @param {Game} game */
function isWaiting({ state, me, seat, deadline }) {
  if (holdsBothSeats(seat.token) || awaited(state, me).length) return false;
  if (words.isWaitedFor(state, me)) return !seat.isDismissed;
  const opponent = state.players[OTHER[me]];
  // A game that will wait is brought up only on the front page, or while the friend is there.
  if (words.isPatient(state) && !opponent?.bot) {
    const isMyTurn = state.turn === me || (state.draw_offer ?? state.rematch_offer) === OTHER[me];
    return isMyTurn && !seat.isDismissed && (document.body.dataset.page === "home" || Boolean(opponent?.online));
  }
  const isOpenElsewhere = state.players[me]?.online;
  if (state.rematch_offer === OTHER[me]) return !state.match && !seat.isDismissed;
  if (!state.turn || (isOpenElsewhere && state.turn !== me)) return false;
  if (!opponent?.bot) return true;
  // With no clock, a bot waits for ever.
  return !seat.isDismissed && Boolean(deadline);
}

/** @param {Game} game */
function about({ state, me }) {
  const name = words.nameOf(state, OTHER[me], me);
  if (words.isWaitedFor(state, me)) return words.spokenHeading(words.status(state, me));
  if (document.body.dataset.page !== "room") {
    if (state.draw_offer === OTHER[me] && state.turn !== me) return t("{name} offers a draw.", { name });
    if (state.result) return t("{name} offers a rematch.", { name });
    return state.turn === me
      ? t("Your turn against {name}.", { name })
      : t("You are in a game against {name}.", { name });
  }
  if (state.result) return t("{name} offers a rematch in another room.", { name });
  return state.turn === me
    ? t("Your turn in another game, against {name}.", { name })
    : t("You are in another game, against {name}.", { name });
}

/**
 * @param {import("../net/room-client.js").RoomClient} client
 * @param {Game[]} games The most urgent first.
 * @param {import("../saved/tournaments.js").SavedTournaments} tournaments
 * @param {number} serviceTime
 */
export function drawBanner(client, games, tournaments, serviceTime) {
  const isHere = (/** @type {State} */ state) =>
    state.room === client.known.state?.room || location.pathname.endsWith(pathOf(state));
  const game = games.find((each) => !isHere(each.state) && isWaiting(each));
  const tournament =
    here()[0] !== "t" &&
    tournaments
      .all()
      .find(
        ({ host, isOver, isDismissed, usedAt }) =>
          !host && !isOver && !isDismissed && Date.now() - usedAt < TOURNAMENT_WAITS_MS,
      );
  const link = byId("your-move");
  const what = game
    ? about(game)
    : tournament
      ? t("You are in a tournament. Open its page, or rounds will start without you.")
      : "";
  const when = game?.deadline ? words.countdown(game.state, game.deadline, game.me, serviceTime) : "";
  byId("banner").hidden = !what;
  link.classList.toggle("calm", Boolean(game && words.isPatient(game.state)));
  setText(part(link, "when"), when);
  if (setText(part(link, "what"), what)) {
    if (wasOfAMatch) forgetAnnouncements();
    if (what) announce(sentences(what, when));
  }
  wasOfAMatch = Boolean(game?.state.match);
  link.setAttribute("href", game ? pathOf(game.state) : tournament ? `t/${tournament.code}` : ".");
  link.onclick = () => game && client.seats.claim(game.seat);
}
