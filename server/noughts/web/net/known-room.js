// What a tab knows of its room: the latest state, when it came, and the seat.
import { isSeek, lonePlayer, markOf } from "./notation.js";

export class KnownRoom {
  types = { entered: "joined", changed: ["state"], left: "left", leave: "leave" };
  /** @type {State | null} */
  state = null;
  /** @type {Ticket | null} */
  ticket = null;
  #sentAt = 0;
  #gotAt = 0;

  /**
   * Takes a frame in. The last is the truth, even with a lower version: Redis may have failed over.
   * @param {JoinedFrame | StateFrame} frame
   */
  receive(frame) {
    [this.state, this.#sentAt, this.#gotAt] = [frame.state, frame.now, performance.now()];
    if (frame.type === "joined")
      this.ticket =
        frame.token && frame.seat !== null ? { room: frame.room, seat: frame.seat, token: frame.token } : null;
  }

  /** Takes what another socket in the room has received first. @param {KnownRoom} other */
  catchUpWith(other) {
    if (this.state && other.state?.room === this.state.room && other.state.version > this.state.version)
      [this.state, this.#sentAt, this.#gotAt] = [other.state, other.#sentAt, other.#gotAt];
  }

  get mark() {
    return this.state && this.ticket && markOf(this.state, this.ticket.seat);
  }

  /** The request that goes on with this tab's search for a stranger, if it has one. @returns {Ask | null} */
  get seek() {
    if (!(this.ticket && this.state && isSeek(this.state))) return null;
    return { type: "quick_match", name: lonePlayer(this.state)?.name, token: this.ticket.token };
  }

  get isOnTheClock() {
    return Boolean(this.mark && this.state?.clock && this.state.turn === this.mark);
  }

  /** The ms since the state came, by a clock that the time of day cannot move. */
  get elapsed() {
    return performance.now() - this.#gotAt;
  }

  get serviceTime() {
    return this.#sentAt + this.elapsed;
  }

  /** The ms on a side's clock just now. @param {Mark} mark */
  timeLeft(mark) {
    const clock = this.state?.clock;
    if (!clock) return 0;
    return Math.max(0, clock[mark] - (clock.running === mark ? Math.max(0, this.elapsed - clock.held) : 0));
  }

  /** @returns {Ask} */
  requestToReturn() {
    const room = this.state?.room;
    return this.ticket ? { type: "resume", room, token: this.ticket.token } : { type: "watch", room };
  }
}
