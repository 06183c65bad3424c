// The two players, their clocks and the score. The reader is on the left, in every language.
import { t, tn } from "../language.js";
import { OTHER } from "../net/marks.js";
import { byId, part, setRows, setText } from "../ui/dom.js";
import { badgeOf, named } from "../ui/names.js";
import { clock } from "../ui/words.js";

const LOW_TIME_MS = 10_000;

/** @param {Mark | null} me @returns {[HTMLElement, Mark][]} */
const sides = (me) => [
  [byId("player-near"), me ?? "X"],
  [byId("player-far"), OTHER[me ?? "X"]],
];

/** @param {State} state @param {Player | null} player */
function presence(state, player) {
  if (!player || player.bot || state.awaited.some((mark) => state.players[mark] === player)) return "";
  // After a tournament's second game, everyone goes back to the standings.
  if (state.match && state.result && !state.match.next_game_at) return "";
  // Translators: under a player's name, as are "online" and "offline". Keep them short.
  return player.left ? t("has left") : player.online ? t("online") : t("offline");
}

/** @param {State} state @param {Mark | null} near @param {Mark | null} me @param {boolean} isLive Whether to say who is online. */
export function drawPlayers(state, near, me, isLive) {
  for (const [side, mark] of sides(near)) {
    const player = state.players[mark];
    // Translators: under the reader's own name.
    const word = mark === me ? t("you") : isLive ? presence(state, player) : "";
    side.dataset.mark = mark;
    side.classList.toggle("on-turn", state.turn === mark);
    setText(part(side, "mark"), mark);
    setRows(part(side, "who"), player ? named({ name: player.name }) : []);
    // The badge goes under the name, which needs the card's whole width.
    const badge = player ? badgeOf(player) : "";
    setText(part(side, "badge"), badge);
    part(side, "badge").hidden = !badge;
    setText(part(side, "presence"), word);
    part(side, "presence").classList.toggle("unseen", Boolean(word && mark !== me && player?.online && !player.left));
  }
  const wins = sides(near).map(([, mark]) => state.players[mark]?.score ?? 0);
  setText(byId("score"), wins.join("\u2009–\u2009"));
  // Translators: the number of games that were draws, under the score. Keep it very short.
  setText(byId("draws"), state.draws ? tn("{count} drawn", "{count} drawn", state.draws) : "");
  byId("series").hidden = state.game === 1 && !state.result;
}

/** @param {import("../net/known-room.js").KnownRoom} known @param {State} state @param {boolean} isUnknown */
export function drawClocks(known, state, isUnknown) {
  for (const [side, mark] of sides(known.mark)) {
    const [face, left] = [part(side, "clock"), known.timeLeft(mark)];
    face.hidden = !state.clock;
    setText(face, state.clock ? clock(isUnknown ? null : left) : "");
    face.classList.toggle("running", state.clock?.running === mark);
    face.classList.toggle("low", !isUnknown && left < LOW_TIME_MS);
  }
}
