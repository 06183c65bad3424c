// A tournament's player. Like the bundled clients, it has a socket in the tournament and dials another for its room.
import { setTimeout as sleep } from "node:timers/promises";
import { DRAW } from "./game.js";
import { Link } from "./link.js";
import { View } from "./view.js";

// Both sides take the first free cell, so X wins the first game and the second is drawn: a pair's points differ.
const CELLS_BY_GAME = [["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"], DRAW];
const THINK_MS = 500;

export class Entrant {
  /** Its number in the tournament. */
  player;
  /** What its own room has shown it to have scored. */
  points = 0;
  standings = new View();
  #room = new View();
  #address;
  #onFrame;
  #options;
  #token;
  #seat;
  #link;

  /** `onFrame` receives every frame on both sockets, and `options` are for both links. */
  constructor(address, onFrame, options) {
    [this.#address, this.#onFrame, this.#options] = [address, onFrame, options];
  }

  async enter(tournament, name) {
    const link = this.#dial(this.standings, "tournament");
    ({ token: this.#token, player: this.player } = await link.demand({ type: "enter_tournament", tournament, name }));
  }

  /** Waits to be paired, and takes the seat. */
  async sit() {
    const mine = ({ pairings }) => pairings.find(({ players }) => players.includes(this.player));
    await this.standings.until(mine);
    this.#link = this.#dial(this.#room, "state");
    const { room } = mine(this.standings.state);
    this.#seat = (await this.#link.demand({ type: "resume", room, token: this.#token })).seat;
  }

  async playBothGames() {
    await this.#play(1);
    if (this.#room.state.game === 1) await this.#link.demand({ type: "rematch", game: 1 });
    await this.#play(2);
  }

  async #play(number) {
    await this.#room.until(({ game }) => game === number);
    const mark = this.#room.state.players.X.seat === this.#seat ? "X" : "O";
    for (;;) {
      await this.#room.until(({ turn, result }) => turn === mark || result);
      const { moves, result } = this.#room.state;
      if (result) {
        this.points += result.winner ? Number(result.winner === mark) : 0.5;
        return;
      }
      await sleep(THINK_MS * (0.5 + Math.random()));
      await this.#link.demand({ type: "move", cell: CELLS_BY_GAME[number - 1].find((cell) => !moves.includes(cell)) });
    }
  }

  #dial(view, field) {
    const link = new Link(this.#address, this.#options);
    link.onFrame = (frame, bytes) => {
      this.#onFrame(frame, bytes);
      if (frame[field]) view.update(frame[field]);
    };
    link.closed.then(() => view.fail("a player was disconnected"));
    return link;
  }
}
