// The games in which this browser has a seat, as the server sees them, for the front page's list and the banner.
import { t, tc, tn } from "../language.js";
import { markOf, OTHER } from "../net/marks.js";
import { awaited } from "../room/choices.js";
import * as words from "../room/words.js";
import { holdsBothSeats } from "../saved/seats.js";
import { keepFresh } from "../ui/controls.js";
import { byId, keepingFocus, setTitle, verbatim } from "../ui/dom.js";
import { named } from "../ui/names.js";
import { pathOf } from "../ui/site.js";
import { facts } from "../ui/words.js";
import { drawBanner } from "./banner.js";
import { Listing } from "./listing.js";
import { playersOf } from "./public-rooms.js";

/** @import { RoomClient } from "../net/room-client.js" */
/** @import { SavedTournaments } from "../saved/tournaments.js" */
/** @import { Game } from "./banner.js" */
/** @import { Row } from "./listing.js" */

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

/** After what has a deadline, people come before bots, and finished games last. @param {Game} game */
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

/** The front page's. @param {Game[]} games */
function title(games) {
  const due = games.filter((game) => rank(game) === 0);
  if (!due.length) return null;
  const [{ state, me }] = due;
  const one = t("Your turn against {name}", { name: words.nameOf(state, OTHER[me], me) });
  const several = tn("Your turn in {count} game", "Your turn in {count} games", due.length);
  return `● ${due.length > 1 ? several : one}`;
}

/** @param {Game} game */
function standing({ state, me, seat }) {
  if (holdsBothSeats(seat.token)) return t("On one device");
  // Nobody can be matched with a seek whose page is closed.
  // Translators: the search for an opponent.
  if (state.quick && state.status === "waiting" && !state.players[me]?.online) return t("The search is paused");
  if (state.rematch_offer === OTHER[me]) return t("You are offered a rematch");
  return facts(words.status(state, me), state.draw_offer === OTHER[me] && t("You are offered a draw"));
}

/** @param {RoomClient} client @param {Game} game @param {() => void} redraw @returns {Row} */
function gameRow(client, game, redraw) {
  const { state, seat, me } = game;
  const opponent = state.players[OTHER[me]];
  const isSeek = state.quick && state.status === "waiting";
  const both = holdsBothSeats(seat.token);
  const action = () => {
    client.seats.dismiss(seat);
    seat.isDismissed = true;
    redraw();
  };
  return {
    href: pathOf(state),
    title: () =>
      both ? playersOf(state) : opponent ? named(opponent) : [isSeek ? t("Quick match") : t("Your invitation")],
    detail: facts(standing(game), state.public && t("Public"), !isSeek && verbatim(state.room)),
    verb: isSeek ? tc("the search for an opponent", "Resume") : t("Return"),
    isDue: rank(game) < 2,
    // Translators: takes it off the list of your games.
    dismissal: { label: t("Dismiss room {code}", { code: verbatim(state.room) }), action },
    onOpen: () => client.seats.claim(seat),
  };
}

/** @param {SavedTournaments} tournaments @param {() => void} redraw @returns {(Row & {isOver?: boolean})[]} */
function tournamentRows(tournaments, redraw) {
  const listed = tournaments.all().filter(({ isDismissed }) => !isDismissed);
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
        tournaments.update(code, { isDismissed: true });
        redraw();
      },
    },
  }));
}

/** When this page last asked about each hidden token. @type {Map<string, number>} */
const askedAt = new Map();

/**
 * Brings back the hidden seats and places that the server knows again. Says whether there were any.
 * @param {RoomClient} client @param {SavedTournaments} tournaments
 */
async function recoverHidden(client, tournaments) {
  const now = performance.now();
  const due = [...tournaments.hidden(), ...client.seats.hidden()]
    .filter(({ token }) => now - (askedAt.get(token) ?? -Infinity) > HIDDEN_ASKED_EVERY_MS)
    .slice(0, MOST_ASKED);
  if (!due.length) return false;
  for (const { token } of due) askedAt.set(token, now);
  const seats = due.map((each) => ({ room: "code" in each ? each.code : each.room, token: each.token }));
  const reply = await client.query({ type: "list_seats", seats });
  for (const [index, each] of due.entries()) {
    if ("room" in each) client.seats.restage(each, reply.seats[index]?.state ?? null);
    else if (reply.places[index]) tournaments.unhide(each);
  }
  return [...reply.seats, ...reply.places].some(Boolean);
}

/** The saved seats in other rooms than this page's, those that may need the person first. @param {RoomClient} client */
function seatsToAskAbout({ seats, known }) {
  const elsewhere = seats.all().filter(({ room }) => !location.pathname.endsWith(room) && room !== known.state?.room);
  // Even one that was dismissed is asked about, as only a seat that the server does not know ever expires.
  elsewhere.sort((a, b) => Number(a.isDismissed ?? 0) - Number(b.isDismissed ?? 0));
  const live = elsewhere.filter(({ stage }) => stage !== "over");
  const over = elsewhere.filter(({ stage }) => stage === "over");
  return [...live, ...over.slice(0, byId("yours") ? undefined : FINISHED_ASKED_ELSEWHERE)].slice(0, MOST_ASKED);
}

/** @param {RoomClient} client @param {SavedTournaments} tournaments */
export function watchYourGames(client, tournaments) {
  /** @type {Game[]} */
  let games = [];
  /** What to add to `performance.now()` to get the service time. */
  let offset = 0;
  const section = byId("yours");
  const listing = section && new Listing(section);
  const tick = () => drawBanner(client, games, tournaments, offset + performance.now());

  function redraw() {
    tick();
    if (!section?.isConnected) return;
    const [listed, others] = [games.filter(({ seat }) => !seat.isDismissed), tournamentRows(tournaments, redraw)];
    const isPressing = (/** @type {Game} */ game) => Boolean(game.deadline) || rank(game) < 3;
    const rows = [
      ...listed.filter(isPressing).map((game) => gameRow(client, game, redraw)),
      ...others.filter(({ isOver }) => !isOver),
      ...listed.filter((game) => !isPressing(game)).map((game) => gameRow(client, game, redraw)),
      ...others.filter(({ isOver }) => isOver),
    ];
    listing.show(rows);
    setTitle(facts(title(listed), "noughts"));
    keepingFocus(() => {
      section.hidden = !rows.length;
    });
  }

  const refreshSoon = keepFresh(
    async () => {
      if (section?.isConnected)
        recoverHidden(client, tournaments).then(
          (isAny) => isAny && refreshSoon(),
          () => {},
        );
      const asked = seatsToAskAbout(client);
      const seats = asked.map(({ room, token }) => ({ room, token }));
      const reply = asked.length ? await client.query({ type: "list_seats", seats }).catch(() => null) : null;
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
    },
    section ? TITLE_REFRESH_MS : Infinity,
  );
  addEventListener("storage", ({ key }) => key?.includes("noughts.seat.") && refreshSoon());
  setInterval(tick, BANNER_TICK_MS);
  redraw();
}
