// A tab's place in a room: the latest state, the seat, and getting back after a broken connection.
import { forgetSeat, savedName, saveSeat, seatIn } from "./seats.js";
import { names } from "./words.js";

const PING_EVERY_MS = 5000;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [200, 2000];
const PASSING = ["disconnected", "unavailable", "rate_limited"];
const DEPARTURES = { closed: "This room has closed", expired: "This room has expired" };

const newToken = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

export class Stay {
  state = null;
  ticket = null;
  connected = true;
  /** Once the room is gone, words that say so. */
  ended = null;
  /** Called after every change, with any news of the seat. */
  onChange = () => {};
  #link;
  #code;
  #entering = null;
  #wake = () => {};
  #sentAt = 0;
  #gotAt = 0;

  constructor(link, code) {
    this.#link = link;
    this.#code = code;
    link.onFrame = (frame) => this.receive(frame);
    link.onDrop = () => this.#dropped();
    // A browser hides the socket's own pings, so only asking shows that a connection is dead.
    const check = () => (this.#entering ? this.#wake() : this.ended || link.ask({ type: "ping" }).catch(() => {}));
    setInterval(check, PING_EVERY_MS);
    document.addEventListener("visibilitychange", check);
    addEventListener("online", check);
  }

  get mark() {
    return Object.keys(this.state.players).find((mark) => this.ticket && this.state.players[mark]?.seat === this.ticket.seat) ?? null;
  }

  /** The ms since the state came, by a clock that the time of day cannot move. */
  get elapsed() {
    return performance.now() - this.#gotAt;
  }

  get serviceTime() {
    return this.#sentAt + this.elapsed;
  }

  get #seeking() {
    return Boolean(this.ticket) && this.state.quick && this.state.status === "waiting";
  }

  receive(frame) {
    if (frame.type === "left" && frame.id === undefined) return this.#evicted(frame.reason);
    if (frame.type !== "joined" && frame.type !== "state") return;
    const wasPlaying = this.state?.status === "playing";
    [this.state, this.#sentAt, this.#gotAt] = [frame.state, frame.now, performance.now()];
    if (frame.type === "joined") {
      this.#code = frame.room;
      this.ticket = frame.token ? { room: frame.room, seat: frame.seat, token: frame.token } : null;
      this.connected = true;
    }
    if (this.ticket) saveSeat(this.ticket, `${names(this.state)} (${this.state.status})`);
    this.onChange();
    if (wasPlaying && frame.type === "state" && this.#seeking) this.#seekAgain().catch(() => {});
  }

  /** Takes this browser's seat back if it has one, and else only looks on: a link alone never takes a seat. */
  enter() {
    this.ticket ??= seatIn(this.#code);
    this.#entering ??= this.#keepTrying().finally(() => {
      this.#entering = null;
    });
    return this.#entering;
  }

  async #keepTrying() {
    for (let pause = FIRST_PAUSE_MS; !this.ended; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        const [room, token] = [this.#code, this.ticket?.token];
        await this.#link.ask(token ? { type: "resume", room, token } : { type: "watch", room });
        if (this.#seeking) await this.#seekAgain();
        return;
      } catch (error) {
        if (error.code === "bad_token") {
          this.#loseSeat("Your seat was freed while you were away.");
        } else if (PASSING.includes(error.code)) {
          this.#dropped();
          await new Promise((resolve) => {
            this.#wake = resolve;
            setTimeout(resolve, Math.random() * pause);
          });
        } else {
          this.#end(error.code === "unknown_room" ? "This room has closed or expired" : error.message);
        }
      }
    }
  }

  #dropped() {
    if (this.ended) return;
    this.connected = false;
    this.onChange();
    if (!this.#entering) this.enter();
  }

  #evicted(reason) {
    if (reason !== "left") return this.#end(DEPARTURES[reason] ?? "This room is gone");
    this.#loseSeat("Your seat was given up from another tab or device.");
    this.enter();
  }

  #loseSeat(news) {
    if (this.ticket) forgetSeat(this.ticket);
    this.ticket = null;
    this.onChange(news);
  }

  #end(why) {
    this.ended = why;
    this.#loseSeat();
  }

  /** Someone may have begun to wait while this seek was paused. Only a new one would meet them. */
  async #seekAgain() {
    await this.leave();
    await this.#link.ask({ type: "quick_match", name: savedName() }).catch((error) => this.#end(error.message));
  }

  /** Sends a request with the position that it was meant for, which makes it safe to send again. */
  async act(type, fields) {
    const request = { type, ...fields, game: this.state.game, ply: this.state.moves.length };
    for (let repeated = false; ; repeated = true) {
      await this.#entering;
      try {
        return await this.#link.ask(request);
      } catch (error) {
        // The first try may have gone in. The board shows whether it did.
        if (repeated && !PASSING.includes(error.code)) return null;
        if (error.code !== "disconnected" || type === "add_bot" || this.ended) throw error;
      }
    }
  }

  /** Takes the free seat. Any seat that this tab held stays with the browser's other tabs. */
  async join(name) {
    await this.#entering;
    this.#link.close();
    try {
      await this.#link.query({ type: "join", room: this.#code, name, token: newToken() });
    } catch (error) {
      this.enter();
      throw error;
    }
  }

  async leave() {
    await this.#link.ask({ type: "leave" });
    if (this.ticket) forgetSeat(this.ticket);
  }
}
