// The projector view: a live board for each pairing of the round, any one of which opens large.

import { t } from "../language.js";
import { EMPTY, MARKS } from "../net/notation.js";
import { status } from "../room/words.js";
import { tournament } from "../ui/clients.js";
import { byId, dialog, element, every, fromTemplate, newButton, part, plain, setRows, setText } from "../ui/dom.js";
import { closable } from "../ui/site.js";
import { thumbnail, winningStrokes } from "../ui/sketch.js";
import { clock, named, nameInText } from "../ui/words.js";

// A tile's width to its height, and the most that still have room for a name.
const [TILE_SHAPE, MOST_COLUMNS, TICK_MS] = [0.95, 8, 200];

// Translators: by a player's name on a small board, in the place of their clock. At most 6 letters.
const WON = t("won");
// Translators: the result, in the same place as "won". At most 6 letters.
const DRAWN = t("draw");

/** @param {State | null | undefined} state */
function tileLabel(state) {
  // Translators: a button that shows one small board at full size.
  if (!state) return t("Enlarge");
  const [first, second] = MARKS.map((mark) => nameInText(state.players[mark]?.name ?? ""));
  // Translators: {first} and {second} are names, and {status} is like "Ann (X) to move".
  return plain(t("Enlarge. {first} v {second}: {status}", { first, second, status: status(state, null) }));
}

class Tile {
  node = /** @type {HTMLElement} */ (fromTemplate("tile").firstElementChild);
  /** @type {State | null | undefined} */
  #drawn;

  /** @param {string} room */
  draw(room) {
    const { boards, standing, hasFreshBoards } = tournament.known;
    const known = boards.get(room);
    const state = known?.state ?? null;
    const isUnplayed = standing?.pairings.some((each) => each.room === room && each.unplayed);
    // Otherwise the server may be down, and then it charges nobody's time.
    const isLive = tournament.isLive && hasFreshBoards;
    if (state !== this.#drawn)
      part(this.node, "picture").replaceChildren(thumbnail(state?.board ?? EMPTY, winningStrokes(state?.result)));
    for (const [index, seat] of this.node.querySelectorAll(".seat").entries()) {
      const [mark, result] = [MARKS[index], state?.result];
      const player = state?.players[mark];
      if (state !== this.#drawn) setRows(part(seat, "who"), player ? named(player) : []);
      seat.classList.toggle("on-turn", state?.turn === mark);
      const outcome = result && (isUnplayed ? "" : result.winner ? (result.winner === mark ? WON : "") : DRAWN);
      const time = known && state?.clock ? clock(isLive ? known.timeLeft(mark) : null) : "";
      setText(part(seat, "clock"), outcome ?? time);
    }
    this.#drawn = state;
  }
}

/** The number of columns that makes the tiles largest. @param {number} count @param {DOMRect} area */
function bestColumns(count, { width, height }) {
  const size = (/** @type {number} */ columns) =>
    Math.min(width / columns, (height / Math.ceil(count / columns)) * TILE_SHAPE);
  return Array.from({ length: MOST_COLUMNS }, (_, index) => index + 1).reduce((best, each) =>
    size(each) > size(best) ? each : best,
  );
}

/** Sets the view up, and gives the function that draws it. */
export function projectorView() {
  const [list, largeTile, box] = [byId("projector-view"), new Tile(), dialog("large")];
  /** @type {Map<string, Tile>} */
  let tiles = new Map();
  let largeRoom = "";

  function fit() {
    list.style.setProperty("--columns", String(bestColumns(tiles.size || 1, list.getBoundingClientRect())));
  }

  function drawTiles() {
    for (const [room, tile] of tiles) tile.draw(room);
    if (largeRoom) largeTile.draw(largeRoom);
  }

  /** @param {string} room */
  function enlarge(room) {
    largeRoom = room;
    box.showModal();
    box.onclose = closable(() => box.close());
    drawTiles();
  }

  /** @param {[string, Tile]} roomAndTile */
  function item([room, tile]) {
    const button = newButton("", "", () => enlarge(room));
    return element("li", "", tile.node, button);
  }

  byId("large-tile").append(largeTile.node);
  new ResizeObserver(fit).observe(list);
  every(TICK_MS, drawTiles);
  return () => {
    const { standing, boards } = tournament.known;
    const rooms = list.hidden ? [] : (standing?.pairings ?? []).map(({ room }) => room);
    if (rooms.join() !== [...tiles.keys()].join()) {
      tiles = new Map(rooms.map((room) => [room, new Tile()]));
      list.replaceChildren(...[...tiles].map(item));
      box.close();
      fit();
    }
    for (const [room, tile] of tiles)
      tile.node.nextElementSibling?.setAttribute("aria-label", tileLabel(boards.get(room)?.state));
    drawTiles();
  };
}
