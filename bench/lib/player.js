// A player who gets back in after a broken connection, with the pauses and the patience of the bundled clients.
import { setTimeout as sleep } from "node:timers/promises";
import { Link } from "./link.js";

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [200, 2000];
const ANSWER_WITHIN_MS = 6000;
const PASSING = ["disconnected", "unavailable", "rate_limited"];

export class Player {
  state = null;
  seenAt = 0;
  /** Called with the reply to each resume. */
  onReturn = () => {};
  onRefusal = () => {};
  #address;
  #link;
  #ticket;
  #gone = false;
  #check = null;

  constructor(address) {
    this.#address = address;
  }

  async enter(request) {
    const { type, code, room, token } = await this.#getIn(request);
    if (type !== "joined") throw new Error(`${request.type} was refused: ${code}`);
    this.#ticket = { room, token };
    this.#stay();
  }

  /** Sends `request` with the position that it is meant for, until the answer is final. */
  act(request) {
    const { game, moves } = this.state;
    return this.#insist(() => this.#link.ask({ ...request, game, ply: moves.length }));
  }

  /** Resolves once the state passes `test`. One wait at a time. */
  until(test) {
    return new Promise((resolve) => {
      this.#check = () => test(this.state) && resolve();
      this.#check();
    });
  }

  quit() {
    this.#gone = true;
    this.#link?.drop();
  }

  async #stay() {
    while (!this.#gone) {
      await this.#link.closed;
      await sleep(Math.random() * FIRST_PAUSE_MS);
      this.onReturn(await this.#getIn({ type: "resume", ...this.#ticket }));
    }
  }

  #getIn(request) {
    return this.#insist(async () => {
      this.#link?.drop();
      const link = new Link(this.#address);
      this.#link = link;
      link.onState = (state) => {
        [this.state, this.seenAt] = [state, performance.now()];
        this.#check?.();
      };
      const timer = setTimeout(() => link.drop(), ANSWER_WITHIN_MS);
      return link.ask(request).finally(() => clearTimeout(timer));
    });
  }

  async #insist(attempt) {
    for (let pause = FIRST_PAUSE_MS; !this.#gone; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const reply = await attempt();
      if (!PASSING.includes(reply.code)) return reply;
      this.onRefusal(reply.code);
      await sleep(Math.random() * pause);
    }
    return { type: "error", code: "disconnected" };
  }
}

/** Seats `x` and `o` in a new room. */
export async function seatPair([x, o], options) {
  await x.enter({ type: "create", mark: "X", ...options });
  await o.enter({ type: "join", room: x.state.room });
  await x.until(({ status }) => status === "playing");
}
