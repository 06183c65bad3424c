// The games and tournaments in which this browser has a place, as the server sees them: the front page's list, and
// on every page a banner for the one that most needs the person.

import { sentences, t, tc, tn } from "../language.js";
import { isSeek, markOf, OTHER } from "../net/notation.js";
import { awaited } from "../room/choices.js";
import * as words from "../room/words.js";
import { holdsBothSeats } from "../saved/seats.js";
import { client, tournament } from "../ui/clients.js";
import { keepFresh } from "../ui/controls.js";
import {
  announce,
  byId,
  element,
  forgetAnnouncements,
  keepingFocus,
  part,
  setText,
  setTitle,
  verbatim,
} from "../ui/dom.js";
import { setIcon } from "../ui/icons.js";
import { here, pathOf } from "../ui/site.js";
import { facts, named, playersOf } from "../ui/words.js";
import { wireListing } from "./listing.js";

/** @import { Row } from "./listing.js" */

/** @typedef {{seat: SavedSeat, state: State, me: Mark, deadline: Deadline | null}} Game */

// How long the banner shows a tournament, from when this browser last used it.
const TOURNAMENT_WAITS_MS = 3_600_000;
let wasOfAMatch = false;

/**
 * Names a request that an earlier page left waiting, and that did not happen.
 * @param {string} code @param {string} message
 */
export function showFailure(code, message) {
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

/** Whether a game needs the person enough for the banner. @param {Game} game */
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

/** @param {import("../saved/tournaments.js").SavedTournament} place */
const isInPlay = ({ host, isOver, isDismissed, usedAt }) =>
  !host && !isOver && !isDismissed && Date.now() - usedAt < TOURNAMENT_WAITS_MS;

/** @param {Game[]} games The most urgent first. @param {number} serviceTime */
function drawBanner(games, serviceTime) {
  const isHere = (/** @type {State} */ state) =>
    state.room === client.known.state?.room || location.pathname.endsWith(pathOf(state));
  const game = games.find((each) => !isHere(each.state) && isWaiting(each));
  const place = here()[0] !== "t" && tournament.saved.all().find(isInPlay);
  const link = byId("your-move");
  const reminder = place ? t("You are in a tournament. Open its page, or rounds will start without you.") : "";
  const what = game ? about(game) : reminder;
  const when = game?.deadline ? words.countdown(game.state, game.deadline, game.me, serviceTime) : "";
  byId("banner").hidden = !what;
  link.classList.toggle("calm", Boolean(game && words.isPatient(game.state)));
  setText(part(link, "when"), when);
  if (setText(part(link, "what"), what)) {
    if (wasOfAMatch) forgetAnnouncements();
    if (what) announce(sentences(what, when));
  }
  wasOfAMatch = Boolean(game?.state.match);
  link.setAttribute("href", game ? pathOf(game.state) : place ? `t/${place.code}` : ".");
  link.onclick = () => game && client.seats.useInThisTab(game.seat);
}

const [MOST_ASKED, FINISHED_ASKED_ELSEWHERE, BANNER_TICK_MS] = [30, 5, 500];
const HIDDEN_ASKED_EVERY_MS = 60_000;
// A tab that is out of view still shows its title.
const TITLE_REFRESH_MS = 30_000;

/**
 * The service time at which the game, or the seat, is lost.
 * @param {State} state @param {Mark} me @param {number} now
 */
function nearestDeadline(state, me, now) {
  const all = words.deadlines(state).filter(({ mark }) => mark === me);
  if (state.clock?.running === me) all.push({ mark: me, kind: "move", at: now + state.clock[me] + state.clock.held });
  return all.sort((a, b) => a.at - b.at)[0] ?? null;
}

/** A game's place among those with no deadline: people come before bots, and finished games last. @param {Game} game */
function rank({ state, me, seat }) {
  if (holdsBothSeats(seat.token)) return state.result ? 5 : 4;
  if (state.result) return state.rematch_offer === OTHER[me] ? 1 : 5;
  if (state.players[OTHER[me]]?.bot) return 4;
  if (awaited(state, me).length) return 3;
  if (state.turn === me) return 0;
  return state.draw_offer === OTHER[me] || words.isWaitedFor(state, me) ? 1 : state.turn ? 2 : 3;
}

/** @param {Game} a @param {Game} b */
const byUrgency = (a, b) => (a.deadline?.at ?? Infinity) - (b.deadline?.at ?? Infinity) || rank(a) - rank(b);

/** The front page's title. @param {Game[]} games */
function title(games) {
  const due = games.filter((game) => rank(game) === 0);
  if (!due.length) return null;
  const [{ state, me }] = due;
  const one = t("Your turn against {name}", { name: words.nameOf(state, OTHER[me], me) });
  const several = tn("Your turn in {count} game", "Your turn in {count} games", due.length);
  return `● ${due.length > 1 ? several : one}`;
}

/** @param {Game} game */
function statusOf({ state, me, seat }) {
  if (holdsBothSeats(seat.token)) return t("On one device");
  // Nobody can be matched with a seek whose page is closed.
  // Translators: the search for an opponent.
  if (isSeek(state) && !state.players[me]?.online) return t("The search is paused");
  if (state.rematch_offer === OTHER[me]) return t("You are offered a rematch");
  return facts(words.status(state, me), state.draw_offer === OTHER[me] && t("You are offered a draw"));
}

/** @param {Game} game @param {() => void} redraw @returns {Row} */
function gameRow(game, redraw) {
  const { state, seat, me } = game;
  const opponent = state.players[OTHER[me]];
  const both = holdsBothSeats(seat.token);
  const action = () => {
    client.seats.dismiss(seat);
    seat.isDismissed = true;
    redraw();
  };
  return {
    href: pathOf(state),
    title: () =>
      both ? playersOf(state) : opponent ? named(opponent) : [isSeek(state) ? t("Quick match") : t("Your invitation")],
    detail: facts(statusOf(game), state.public && t("Public"), !isSeek(state) && verbatim(state.room)),
    verb: isSeek(state) ? tc("the search for an opponent", "Resume") : t("Return"),
    isDue: rank(game) < 2,
    // Translators: takes it off the list of your games.
    dismissal: { label: t("Dismiss room {code}", { code: verbatim(state.room) }), action },
    onOpen: () => client.seats.useInThisTab(seat),
  };
}

/** @param {() => void} redraw @returns {(Row & {isOver?: boolean})[]} */
function tournamentRows(redraw) {
  const listed = tournament.saved.all().filter(({ isDismissed }) => !isDismissed);
  return listed.map(({ code, title, host, isOver }) => ({
    href: `t/${code}`,
    title: () => [title ? verbatim(title) : t("Tournament")],
    // Translators: the host runs a tournament, and each player has a place in it.
    detail: facts(host ? t("You are the host") : t("You have a place"), verbatim(code)),
    // Translators: a link that goes back to a game or a tournament.
    verb: t("Return"),
    isOver,
    dismissal: {
      label: t("Dismiss tournament {code}", { code: verbatim(code) }),
      action() {
        tournament.saved.update(code, { isDismissed: true });
        redraw();
      },
    },
  }));
}

/** When this page last asked about each hidden token. @type {Map<string, number>} */
const askedAt = new Map();

/** Brings back the hidden seats and places that the server knows again. Says whether there were any. */
async function recoverHidden() {
  const now = performance.now();
  const due = [...tournament.saved.hidden(), ...client.seats.hidden()]
    .filter(({ token }) => now - (askedAt.get(token) ?? -Infinity) > HIDDEN_ASKED_EVERY_MS)
    .slice(0, MOST_ASKED);
  if (!due.length) return false;
  for (const { token } of due) askedAt.set(token, now);
  const seats = due.map((each) => ({ room: "code" in each ? each.code : each.room, token: each.token }));
  const reply = await client.connection.listSeats(seats);
  for (const [index, each] of due.entries()) {
    if ("room" in each) client.seats.restage(each, reply.seats[index]?.state ?? null);
    else if (reply.places[index]) tournament.saved.unhide(each);
  }
  return [...reply.seats, ...reply.places].some(Boolean);
}

/** The saved seats in other rooms than this page's, those that may need the person first. */
function seatsToAskAbout() {
  const { seats, known } = client;
  const elsewhere = seats.all().filter(({ room }) => !location.pathname.endsWith(room) && room !== known.state?.room);
  // Even one that was dismissed is asked about, as only a seat that the server does not know ever expires.
  elsewhere.sort((a, b) => Number(a.isDismissed ?? 0) - Number(b.isDismissed ?? 0));
  const live = elsewhere.filter(({ stage }) => stage !== "over");
  const over = elsewhere.filter(({ stage }) => stage === "over");
  return [...live, ...over.slice(0, byId("yours") ? undefined : FINISHED_ASKED_ELSEWHERE)].slice(0, MOST_ASKED);
}

export function watchYourGames() {
  /** @type {Game[]} */
  let games = [];
  /** What to add to `performance.now()` to get the service time. */
  let offset = 0;
  const section = byId("yours");
  const showRows = section && wireListing(section);
  const tick = () => drawBanner(games, offset + performance.now());

  function redraw() {
    tick();
    if (!section?.isConnected) return;
    const [listed, others] = [games.filter(({ seat }) => !seat.isDismissed), tournamentRows(redraw)];
    const isPressing = (/** @type {Game} */ game) => Boolean(game.deadline) || rank(game) < 3;
    const rows = [
      ...listed.filter(isPressing).map((game) => gameRow(game, redraw)),
      ...others.filter(({ isOver }) => !isOver),
      ...listed.filter((game) => !isPressing(game)).map((game) => gameRow(game, redraw)),
      ...others.filter(({ isOver }) => isOver),
    ];
    showRows(rows);
    setTitle(facts(title(listed), "noughts"));
    keepingFocus(() => {
      section.hidden = !rows.length;
    });
  }

  async function refresh() {
    const recovery = section?.isConnected ? recoverHidden().catch(() => false) : null;
    recovery?.then((isAny) => isAny && refreshSoon());
    const asked = seatsToAskAbout();
    const reply = asked.length ? await client.connection.listSeats(asked).catch(() => null) : null;
    const now = reply?.now ?? 0;
    [games, offset] = [[], now - performance.now()];
    for (const [index, held] of (reply?.seats ?? []).entries()) {
      const me = held && markOf(held.state, held.seat);
      client.seats.restage(asked[index], held && me ? held.state : null);
      // It may have been dismissed while the question was on its way.
      const seat = client.seats.all().find(({ token }) => token === asked[index].token);
      if (held && me && seat)
        games.push({ seat, state: held.state, me, deadline: nearestDeadline(held.state, me, now) });
    }
    games.sort(byUrgency);
    redraw();
    return true;
  }

  const refreshSoon = keepFresh(refresh, section ? TITLE_REFRESH_MS : Infinity);
  addEventListener("storage", ({ key }) => key?.includes("noughts.seat.") && refreshSoon());
  setInterval(tick, BANNER_TICK_MS);
  redraw();
}
