// The games in which this browser has a seat, as the server sees them: a list on the front page, and on every page a
// banner for one that is waiting for the person.

import { markOf, OTHER } from "../net/marks.js";
import { keepFresh } from "../ui/controls.js";
import { announce, byId, part, setText } from "../ui/dom.js";
import { fillList, pathOf, roomRow } from "../ui/lists.js";
import { here } from "../ui/site.js";
import * as words from "../ui/words.js";

/** @typedef {{seat: import("../saved/seats.js").SavedSeat, state: State, me: Mark}} Game */

const [MOST_ASKED, FINISHED_SHOWN] = [30, 3];
// Nothing is at stake in a game against a bot with no clock, so it is not brought up for long.
const BOT_WAITS_MS = 600_000;
// From when this browser entered it, or last had a round there.
const TOURNAMENT_WAITS_MS = 3_600_000;

/** @param {Game} game */
const rank = ({ state, me }) => (state.turn === me ? 0 : state.turn ? 1 : state.result ? 3 : 2);

/** @param {Game} game @param {boolean} isBusy Whether this page has a game or a tournament of its own. */
function isWaiting({ state, me, seat }, isBusy) {
  if (!state.turn || (state.players[me]?.online && state.turn !== me)) return false;
  return !state.players[OTHER[me]]?.bot || Boolean(state.clock) || (!isBusy && Date.now() - seat.usedAt < BOT_WAITS_MS);
}

/**
 * @param {import("../net/room-client.js").RoomClient} client
 * @param {import("../saved/tournaments.js").SavedTournaments} tournaments
 */
export function watchYourGames(client, tournaments) {
  /** @type {Game[]} */
  let games = [];
  let [serviceTime, gotAt] = [0, 0];
  const banner = /** @type {HTMLAnchorElement} */ (byId("your-move"));

  function drawBanner() {
    const game = games.find(
      (each) =>
        each.state.room !== client.known.state?.room &&
        !location.pathname.endsWith(pathOf(each.state)) &&
        isWaiting(each, ["r", "t"].includes(here()[0])),
    );
    const cup =
      here()[0] !== "t" &&
      tournaments
        .all()
        .find(({ host, isOver, usedAt }) => !host && !isOver && Date.now() - usedAt < TOURNAMENT_WAITS_MS);
    const appears = banner.hidden && Boolean(game || cup);
    banner.hidden = !(game || cup);
    if (game) {
      setText(part(banner, "what"), words.waitingGame(game.state, game.me, serviceTime, performance.now() - gotAt));
      banner.href = pathOf(game.state);
    } else if (cup) {
      setText(part(banner, "what"), "You are in a tournament. Unless its page is open, rounds start without you.");
      banner.href = `t/${cup.code}`;
    }
    banner.onclick = () => game && client.seats.claim(game.seat);
    if (appears) announce(part(banner, "what").textContent);
  }

  function drawList() {
    if (!byId("yours")) return;
    const shown = [
      ...games.filter(({ state }) => !state.result),
      ...games.filter(({ state }) => state.result).slice(0, FINISHED_SHOWN),
    ];
    const rows = shown.map(({ state, me, seat }) => {
      const row = roomRow(state, `${words.status(state, me)} · ${state.room}`, "Return");
      row.addEventListener("click", () => client.seats.claim(seat));
      return row;
    });
    byId("yours").hidden = rows.length === 0;
    fillList(byId("your-games"), rows);
  }

  const refreshSoon = keepFresh(async () => {
    const elsewhere = client.seats
      .all()
      .filter(
        ({ room, stage }) => stage !== "lost" && !location.pathname.endsWith(room) && room !== client.known.state?.room,
      );
    const [live, over] = [
      elsewhere.filter(({ stage }) => stage !== "over"),
      elsewhere.filter(({ stage }) => stage === "over"),
    ];
    const asked = [...live, ...(byId("yours") ? over : over.slice(0, 1))].slice(0, MOST_ASKED);
    const request = /** @type {const} */ ({
      type: "list_seats",
      seats: asked.map(({ room, token }) => ({ room, token })),
    });
    const reply = asked.length ? await client.query(request).catch(() => null) : { seats: [], now: 0 };
    [games, serviceTime, gotAt] = [[], reply?.now ?? 0, performance.now()];
    for (const [index, held] of (reply?.seats ?? []).entries()) {
      const [seat, me] = [asked[index], held && markOf(held.state, held.seat)];
      client.seats.restage(seat, held && me ? held.state : null);
      if (held && me) games.push({ seat, state: held.state, me });
    }
    games.sort((a, b) => rank(a) - rank(b));
    drawBanner();
    drawList();
    return true;
  });
  addEventListener("storage", ({ key }) => key?.includes("noughts.seat.") && refreshSoon());
  setInterval(drawBanner, 500);
}
