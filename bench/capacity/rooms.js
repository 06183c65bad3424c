// Rooms that play at a real pace, game after game. Each keeps to its own timetable, however slow the server is.
import { setTimeout as sleep } from "node:timers/promises";
import { CONNECTING, closeGame, DRAW, openGame } from "../lib/game.js";
import { inParallel } from "../lib/loops.js";
import { summarise } from "../lib/paced.js";

export const MOVE_EVERY_MS = 3000;
// A room that the server has not let in by then counts as refused.
const OPEN_WITHIN_MS = 90_000;

const sleepUntil = (at) => sleep(Math.max(0, at - performance.now()));

class Room {
  isOpen = true;
  /** When the move that has not yet been seen was due and sent. */
  pending = null;
  #seats;
  #ply = 0;

  constructor(seats) {
    this.#seats = seats;
  }

  /** Gives the time at which the opponent saw it. A client that does not read states has no `moves` to check. */
  async #change(seat, send, plyAfter) {
    const waits = this.#seats.map(({ view }) => {
      const before = view.state;
      return view.until((state) => state !== before && (state.moves?.length ?? plyAfter) === plyAfter);
    });
    send(this.#seats[seat]);
    this.#ply = plyAfter;
    return (await Promise.all(waits))[1 - seat];
  }

  move() {
    return this.#change(this.#ply % 2, (seat) => seat.move(DRAW[this.#ply]), this.#ply + 1);
  }

  /** The offer and its acceptance come in the gap between two moves. */
  async #rematch(lastDue) {
    await sleepUntil(lastDue + MOVE_EVERY_MS / 3);
    await this.#change(0, (seat) => seat.rematch(), DRAW.length);
    await sleepUntil(lastDue + (MOVE_EVERY_MS * 2) / 3);
    await this.#change(1, (seat) => seat.rematch(), 0);
    this.#seats.reverse();
  }

  async play(onMove) {
    for (let due = performance.now() + Math.random() * MOVE_EVERY_MS; this.isOpen; due += MOVE_EVERY_MS) {
      await sleepUntil(due);
      const sentAt = performance.now();
      // Node's timers can fire a millisecond early.
      this.pending = { due: Math.min(due, sentAt), sentAt };
      onMove({ ...this.pending, seenAt: await this.move() });
      this.pending = null;
      if (this.#ply === DRAW.length) await this.#rematch(due);
    }
  }

  close() {
    this.isOpen = false;
    return closeGame(this.#seats);
  }
}

export class Rooms {
  #server;
  #rooms = new Set();
  #moves = [];
  #failures = [];
  #takenAt = performance.now();

  constructor(server) {
    this.#server = server;
  }

  async open(count) {
    const deadline = performance.now() + OPEN_WITHIN_MS;
    await inParallel(count, CONNECTING, async (index) => {
      if (performance.now() > deadline) this.#failures.push("too slow to let everyone in");
      else await this.#open(index % DRAW.length).catch((error) => this.#failures.push(error.message));
    });
  }

  async close() {
    await Promise.all([...this.#rooms].map((room) => this.#close(room)));
  }

  /** The moves since the last call, and the cause for each room that has ever failed. */
  take() {
    const now = performance.now();
    // A move that is still waiting counts with its wait so far, or a server that never answered would look quick.
    const waiting = [...this.#rooms].flatMap(({ pending }) => (pending ? [{ ...pending, seenAt: now }] : []));
    const from = (start) => summarise([...this.#moves, ...waiting].map((move) => move.seenAt - move[start]));
    const movesPerSecond = (this.#moves.length * 1000) / (now - this.#takenAt);
    const taken = { ...from("due"), p99FromSendingMs: from("sentAt").p99Ms, movesPerSecond, failures: this.#failures };
    [this.#moves, this.#takenAt] = [[], now];
    return taken;
  }

  /** Each room starts some way into its game, or they would all reach their rematches together. */
  async #open(headStart) {
    const room = new Room(await openGame(this.#server));
    const fail = (error) => {
      if (room.isOpen) this.#failures.push(error.message);
      this.#close(room);
    };
    this.#rooms.add(room);
    await inParallel(headStart, 1, () => room.move()).catch(fail);
    room.play((move) => this.#moves.push(move)).catch(fail);
  }

  #close(room) {
    return this.#rooms.delete(room) && room.close();
  }
}
