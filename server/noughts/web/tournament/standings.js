// The players and the podium. Only the leaders are ranked, so that nobody is shown to the room as last.

import { asText, LOCALE, t, tc } from "../language.js";
import { around, byId, element, setRows, setText, setVisible } from "../ui/dom.js";
import { facts, named, shownName } from "../ui/words.js";
import * as words from "./words.js";

const [RANKED, ON_THE_PODIUM, MOST_LINES] = [5, 3, 8];
// The list's font sizes, in em. If the list is too long even at the last, it scrolls.
const SIZES = [1.1, 1, 0.9, 0.85, 0.8, 0.75, 0.7];
const BY_NAME = new Intl.Collator(LOCALE, { numeric: true });

/**
 * Equals are never parted. A crowd of them counts only if it is first, as else it would point at those below it.
 * @param {Entrant[]} players @param {number} places
 */
function leaders(players, places) {
  const isFew = (/** @type {number} */ rank) => players.filter((each) => (each.rank ?? 0) <= rank).length <= MOST_LINES;
  return players.filter(({ rank, points }) => rank && points > 0 && (rank === 1 || (rank <= places && isFew(rank))));
}

/** @param {Entrant} player @param {boolean} isOver */
const noteOn = ({ left, online }, isOver) => (left ? words.LEFT : online || isOver ? "" : t("offline"));

/** @param {Entrant} player @param {string} note @param {boolean} isMe @param {((player: number) => void) | null} onPress */
function row(player, note, isMe, onPress) {
  const who = element(onPress ? "button" : "span", "who", ...named(player));
  if (note) who.append(" ", element("small", "", note));
  if (onPress) {
    Object.assign(who, { type: "button", onclick: () => onPress(player.player) });
    who.setAttribute("aria-haspopup", "dialog");
    // A row is replaced only if it reads differently.
    who.dataset.player = String(player.player);
  }
  return element("li", isMe ? "you" : note ? "away" : "", who);
}

/** @param {HTMLElement} made @param {Entrant} player */
function withRank(made, { rank, points }) {
  made.classList.add("ranked");
  made.prepend(element("span", "rank", words.ordinal(rank ?? 0)), " ");
  made.append(" ", element("span", "points", asText(points)));
  return made;
}

/** @param {string} text */
const caption = (text) => element("li", "caption", text);

/** @param {number} rank */
function placeOnStep(rank) {
  // Translators: {place} is "1st" or the like, above the points. Add a word if it would be a bare number.
  const message = tc("on the podium", "{place}");
  return element("span", "", ...around(message, { place: [element("strong", "", words.ordinal(rank))] }));
}

/** Equals stand on one step. @param {Entrant[]} players */
function podium(players) {
  return [...new Set(players.map(({ rank }) => rank ?? 0))].map((rank) => {
    const equals = players.filter((each) => each.rank === rank);
    const step = element(
      "li",
      "",
      element("span", "winners", ...equals.map((each) => element("span", "", ...named(each)))),
      element("span", "step", placeOnStep(rank), " ", words.points(equals[0].points)),
    );
    step.dataset.rank = String(rank);
    step.style.setProperty("--equals", String(equals.length));
    return step;
  });
}

/** Keeps the list as large as it can be and still show whole, as nobody scrolls a projector. */
export function keepStandingsWhole() {
  const list = byId("standings");
  function fit() {
    for (const size of SIZES) {
      list.style.setProperty("--size", `${size}em`);
      if (list.scrollHeight <= list.clientHeight) return;
    }
  }
  new ResizeObserver(fit).observe(list);
  new MutationObserver(fit).observe(list, { childList: true });
}

/** @param {import("../net/known-tournament.js").KnownTournament} known @param {(player: number) => void} onPress */
export function drawStandings({ standing, role, me }, onPress) {
  if (!standing) return;
  const [players, isOver] = [standing.players.filter(({ left }) => !left), standing.status === "finished"];
  const [ranked, winners] = [leaders(players, RANKED), isOver ? leaders(players, ON_THE_PODIUM) : []];
  // One who has left still has a name in the games, and a place to give back, until the host removes them.
  const listed =
    role === "host" ? standing.players.filter((each) => each.name !== `Player ${each.player}` || !each.left) : players;
  const rest = listed.filter((each) => !ranked.includes(each));
  // In the lobby a newcomer goes at the end, so that no name moves from under the host's finger.
  rest.sort((a, b) => (standing.round ? BY_NAME.compare(shownName(a.name), shownName(b.name)) : a.player - b.player));
  const rowOf = (/** @type {Entrant} */ each) =>
    row(each, noteOn(each, isOver), each === me, role === "host" ? onPress : null);
  setText("standings-title", facts(ranked.length > 0 && t("Standings"), words.players(players.length)));
  const top =
    ranked.length > MOST_LINES
      ? [
          caption(words.jointFirst(ranked[0].points)),
          ...ranked.map(rowOf),
          ...(rest.length ? [caption(t("Everyone else"))] : []),
        ]
      : ranked.map((each) => withRank(rowOf(each), each));
  setRows(byId("standings"), [...top, ...rest.map(rowOf)]);
  setRows(byId("podium"), podium(winners));
  setVisible({
    "about-names": role === "host" && standing.status === "open" && players.length,
    podium: winners.length,
    "tie-break":
      (isOver || standing.status === "between") &&
      ranked.some((a) => ranked.some((b) => a.points === b.points && a.rank !== b.rank)),
  });
}
