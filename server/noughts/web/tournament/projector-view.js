// The projector view: a live board for each pairing of the round, any one of which opens large.

import { t } from "../language.js";
import { EMPTY, MARKS } from "../net/notation.js";
import { status } from "../room/words.js";
import { byId, dialog, element, every, fromTemplate, part, plain, setRows, setText } from "../ui/dom.js";
import { closable } from "../ui/site.js";
import { thumbnail, winningStrokes } from "../ui/sketch.js";
import { clock, named, nameInText } from "../ui/words.js";

/** @import { KnownRoom } from "../net/known-room.js" */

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

  /**
   * @param {KnownRoom | undefined} known @param {boolean} isUnplayed
   * @param {boolean} isLive If not, the server may be down, and then it charges nobody's time.
   */
  draw(known, isUnplayed, isLive) {
    const state = known?.state ?? null;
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

export class ProjectorView {
  #list = byId("projector-view");
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  #large = new Tile();
  #largeRoom = "";
  #tournament;

  /** @param {import("../net/tournament-client.js").TournamentClient} tournament */
  constructor(tournament) {
    this.#tournament = tournament;
    byId("large-tile").append(this.#large.node);
    new ResizeObserver(() => this.#fit()).observe(this.#list);
    every(TICK_MS, () => this.#tick());
  }

  draw() {
    const { standing, boards } = this.#tournament.known;
    const rooms = this.#list.hidden ? [] : (standing?.pairings ?? []).map(({ room }) => room);
    if (rooms.join() !== [...this.#tiles.keys()].join()) {
      this.#tiles = new Map(rooms.map((room) => [room, new Tile()]));
      this.#list.replaceChildren(...[...this.#tiles].map(([room, tile]) => this.#item(room, tile)));
      dialog("large").close();
      this.#fit();
    }
    for (const [room, tile] of this.#tiles)
      tile.node.nextElementSibling?.setAttribute("aria-label", tileLabel(boards.get(room)?.state));
    this.#tick();
  }

  /** @param {string} room @param {Tile} tile */
  #item(room, tile) {
    const open = element("button", "");
    open.type = "button";
    open.addEventListener("click", () => {
      this.#largeRoom = room;
      const large = dialog("large");
      large.showModal();
      large.onclose = closable(() => large.close());
      this.#tick();
    });
    return element("li", "", tile.node, open);
  }

  #fit() {
    this.#list.style.setProperty(
      "--columns",
      String(bestColumns(this.#tiles.size || 1, this.#list.getBoundingClientRect())),
    );
  }

  #tick() {
    const { known, isLive } = this.#tournament;
    /** @param {string} room @param {Tile} tile */
    const draw = (room, tile) => {
      const isUnplayed = Boolean(known.standing?.pairings.some((each) => each.room === room && each.unplayed));
      tile.draw(known.boards.get(room), isUnplayed, isLive && known.hasFreshBoards);
    };
    for (const [room, tile] of this.#tiles) draw(room, tile);
    if (this.#largeRoom) draw(this.#largeRoom, this.#large);
  }
}
