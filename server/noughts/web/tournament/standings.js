// The players and the podium. Only the leaders are ranked, so that nobody is shown to the room as last.
import { asText, LOCALE, t, tc, tn } from "../language.js";
import { tournament } from "../ui/clients.js";
import { around, byId, element, setRows, setText, setVisible } from "../ui/dom.js";
import { facts, named, shownName } from "../ui/words.js";
import { openPlayerMenu } from "./player-menu.js";

const [RANKED, ON_THE_PODIUM, MOST_ROWS] = [5, 3, 8];
// The list's font sizes, in em. If the list is too long even at the last, it scrolls.
const SIZES = [1.1, 1, 0.9, 0.85, 0.8, 0.75, 0.7];
const BY_NAME = new Intl.Collator(LOCALE, { numeric: true });
const ORDINALS = new Intl.PluralRules(LOCALE, { type: "ordinal" });

export const LEFT = tc("has left the tournament", "left");

/** @param {number} place */
export function ordinal(place) {
  /** @type {Record<string, string>} */
  const forms = {
    // Translators: a place in the standings, in CLDR's ordinal form "one". If your language lacks it, copy "{place}th".
    one: t("{place}st", { place }),
    // Translators: the ordinal form "two". If your language lacks it, copy "{place}th".
    two: t("{place}nd", { place }),
    // Translators: the ordinal form "few". If your language lacks it, copy "{place}th".
    few: t("{place}rd", { place }),
  };
  // Translators: any other place in the standings. It stands alone, or fills {place} in a sentence. Keep it short.
  return forms[ORDINALS.select(place)] ?? t("{place}th", { place });
}

/** @param {number} count */
export const playerCount = (count) => tn("{count} player", "{count} players", count);

/**
 * The players in the first places. Equals are never parted, and a large group of them counts only if it is first,
 * as else it would point at those below it.
 * @param {Entrant[]} players @param {number} places
 */
function leaders(players, places) {
  const isFew = (/** @type {number} */ rank) => players.filter((each) => (each.rank ?? 0) <= rank).length <= MOST_ROWS;
  return players.filter(({ rank, points }) => rank && points > 0 && (rank === 1 || (rank <= places && isFew(rank))));
}

/** @param {Entrant} player @param {boolean} isOver */
function row(player, isOver) {
  const { role, me } = tournament.known;
  const note = player.left ? LEFT : player.online || isOver ? "" : t("offline");
  const who = element(role === "host" ? "button" : "span", "who", ...named(player));
  if (note) who.append(" ", element("small", "", note));
  if (role === "host") {
    Object.assign(who, { type: "button", onclick: () => openPlayerMenu(player.player) });
    who.setAttribute("aria-haspopup", "dialog");
    // A row is replaced only if it reads differently.
    who.dataset.player = String(player.player);
  }
  return element("li", player === me ? "you" : note ? "away" : "", who);
}

/** @param {HTMLElement} made @param {Entrant} player */
function withRank(made, { rank, points }) {
  made.classList.add("ranked");
  made.prepend(element("span", "rank", ordinal(rank ?? 0)), " ");
  made.append(" ", element("span", "points", asText(points)));
  return made;
}

/** The rows of more joint winners than can each be ranked. @param {Entrant[]} winners @param {boolean} isOver */
function jointFirst(winners, isOver) {
  const caption = tn("Joint 1st, with {count} point", "Joint 1st, with {count} points", winners[0].points);
  return [element("li", "caption", caption), ...winners.map((each) => row(each, isOver))];
}

/** The podium's steps. Equals stand on one. @param {Entrant[]} players */
function podium(players) {
  return [...new Set(players.map(({ rank }) => rank ?? 0))].map((rank) => {
    const equals = players.filter((each) => each.rank === rank);
    const winners = element("span", "winners", ...equals.map((each) => element("span", "", ...named(each))));
    // Translators: {place} is "1st" or the like, above the points. Add a word if it would be a bare number.
    const place = around(tc("on the podium", "{place}"), { place: [element("strong", "", ordinal(rank))] });
    // Translators: a draw is worth half a point, so {count} can be 0.5 or 1.5.
    const points = tn("{count} point", "{count} points", equals[0].points);
    const step = element("li", "", winners, element("span", "step", element("span", "", ...place), " ", points));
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

/** @param {Standing} standing */
export function drawStandings(standing) {
  const { role } = tournament.known;
  const [players, isOver] = [standing.players.filter(({ left }) => !left), standing.status === "finished"];
  const [ranked, winners] = [leaders(players, RANKED), isOver ? leaders(players, ON_THE_PODIUM) : []];
  // One who has left still has a name in the games, and a place to give back, until the host removes them.
  const listed =
    role === "host" ? standing.players.filter((each) => each.name !== `Player ${each.player}` || !each.left) : players;
  const rest = listed.filter((each) => !ranked.includes(each));
  // In the lobby a newcomer goes at the end, so that no name moves from under the host's finger.
  rest.sort((a, b) => (standing.round ? BY_NAME.compare(shownName(a.name), shownName(b.name)) : a.player - b.player));
  setText("standings-title", facts(ranked.length > 0 && t("Standings"), playerCount(players.length)));
  const isLargeTie = ranked.length > MOST_ROWS;
  const top = isLargeTie ? jointFirst(ranked, isOver) : ranked.map((each) => withRank(row(each, isOver), each));
  if (isLargeTie && rest.length) top.push(element("li", "caption", t("Everyone else")));
  setRows(byId("standings"), [...top, ...rest.map((each) => row(each, isOver))]);
  setRows(byId("podium"), podium(winners));
  setVisible({
    "about-names": role === "host" && standing.status === "open" && players.length,
    podium: winners.length,
    "tie-break":
      (isOver || standing.status === "between") &&
      ranked.some((a) => ranked.some((b) => a.points === b.points && a.rank !== b.rank)),
  });
}
