// Keeps a tab in its room, or in its tournament, by the table in `phases.js`.
//
// Each phase has at most one job, which runs for as long as the phase lasts. A new socket replaces the old one
// only once it has been let into the room.

import { t } from "../language.js";
import { TRANSITIONS } from "./phases.js";
import { Pinger } from "./pinger.js";
import { codeOf, Refused, refusalOf, Socket, turnedAway, unreachable } from "./socket.js";

/** @import { Phase, PhaseEvent } from "./phases.js" */

/**
 * What a connection needs to know of the place that it keeps.
 * @typedef {object} Known
 * @property {{entered: string, changed: string[], left: string, leave: string}} types The types of its frames and of
 * the request to leave.
 * @property {(frame: never) => void} receive
 * @property {unknown} ticket Null for one who only looks on.
 * @property {() => Ask} requestToReturn
 * @property {boolean} [isOnTheClock]
 */

/** @type {Partial<Record<Phase, string>>} */
const JOBS = { entering: "enter", switching: "return", reconnecting: "return" };
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS, LONGEST_PAUSE_WHILE_SWITCHING_MS] = [200, 2000, 8000];
// The time for each step of a try. It doubles each time that it runs out.
const [FIRST_TRY_MS, LONGEST_TRY_MS] = [2500, 8000];

/** How long a person waits at a button before the page says that the server is not there. */
export const GIVE_UP_AFTER_MS = 12_000;

/**
 * Lends a connection that no page shows, and closes it afterwards. The tab's own stays where it is.
 * @template T @param {Network} network @param {Known} known @param {(connection: Connection) => Promise<T>} use
 */
export function withConnection(network, known, use) {
  const connection = new Connection(network, known, { changed() {}, putOut() {} });
  return use(connection).finally(() => connection.close());
}

export class Connection {
  /** @type {Phase} */
  phase = "outside";
  /** False while the node says that it cannot save. */
  isHealthy = true;
  /** @type {Socket | null} */
  #socket = null;
  /** @type {{socket: Socket | null} | null} */
  #job = null;
  /** The last socket to fail, if none has answered since. @type {Socket | null} */
  #failed = null;
  #refusals = 0;
  #patience = FIRST_TRY_MS;
  #pinger = new Pinger((event) => this.#fire(event));
  /** @type {Set<() => void>} */
  #waiters = new Set();
  #network;
  #known;
  #listener;

  /** @param {Network} network @param {Known} known @param {{changed(): void, putOut(why: Refused): void}} listener */
  constructor(network, known, listener) {
    this.#network = network;
    this.#known = known;
    this.#listener = listener;
  }

  get isInside() {
    return this.phase !== "outside" && this.phase !== "entering";
  }

  /** Whether a request to the room can be sent now. */
  get isReady() {
    return this.phase === "inside" || this.phase === "switching";
  }

  /** False once the server has failed to answer, until it does. */
  get isConnected() {
    return this.isReady || (this.phase !== "reconnecting" && !this.#failed);
  }

  /** Whether the server keeps refusing sockets. One refusal may be a node that was just stopping. */
  get isRefused() {
    return this.#refusals > 1;
  }

  /** Resolves at the next change, or after `ms`. @returns {Promise<void>} */
  nextChange(ms = 60_000) {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.#waiters.add(wake);
    });
  }

  /** Waits at random, as everyone who was on a node that died would come back at once. @param {number} failures */
  #pause(failures) {
    const longest = this.phase === "switching" ? LONGEST_PAUSE_WHILE_SWITCHING_MS : LONGEST_PAUSE_MS;
    return this.nextChange(Math.random() * Math.min(longest, FIRST_PAUSE_MS * 2 ** failures));
  }

  /** Sends a request once, as soon as there is a socket for it. @param {Ask} request */
  async ask(request) {
    while (this.phase === "reconnecting") await this.nextChange();
    return this.#ownSocket().ask(request, this.isReady ? LONGEST_TRY_MS : this.#patience);
  }

  /**
   * Sends a request that changes nothing, until it is answered or no longer wanted. For changes, see `requests.js`.
   * @template {keyof Replies} Type
   * @param {Ask<Type>} request @param {() => boolean} isWanted @returns {Promise<Replies[Type]>}
   */
  async query(request, isWanted = () => true) {
    for (let failures = 0; isWanted(); failures++) {
      try {
        return /** @type {Replies[Type]} */ (await this.ask(request));
      } catch (error) {
        if (codeOf(error) !== "unreachable") throw error;
      }
      await this.#pause(failures);
    }
    throw unreachable();
  }

  /**
   * Asks what each token holds in its room or tournament. Asking brings nobody online.
   * @param {{room: string, token: string}[]} keys
   */
  listSeats(keys, giveUpAfter = Infinity) {
    const [seats, giveUpAt] = [keys.map(({ room, token }) => ({ room, token })), performance.now() + giveUpAfter];
    return this.query({ type: "list_seats", seats }, () => performance.now() < giveUpAt);
  }

  /**
   * Gets in with a request that is safe to repeat. Resolves with false if a later call has taken over.
   * @param {Ask} request @param {number} giveUpAfter
   */
  async enter(request, giveUpAfter = Infinity) {
    // A spectator's socket can be used again. Leaving on a player's would give the seat up.
    if (this.isReady && !this.#known.ticket)
      this.#socket?.ask({ type: this.#known.types.leave }, LONGEST_TRY_MS).catch(() => {});
    else if (this.phase !== "outside") this.#dropSocket();
    this.#fire("out");
    this.#fire("enter");
    try {
      return await this.#getIn(request, performance.now() + giveUpAfter);
    } catch (error) {
      this.#fire("out");
      throw error;
    }
  }

  /** Checks the socket at once, as when the device wakes or its network changes. */
  checkNow() {
    if (this.#socket && this.phase === "inside") this.#pinger.restart(this.#socket, true, true);
    for (const wake of this.#waiters) wake();
  }

  close() {
    this.#dropSocket();
    this.#fire("out");
  }

  /** Changes the phase, which nothing else does. Says whether the event applied. @param {PhaseEvent} event */
  #fire(event) {
    const [before, phase] = [this.phase, TRANSITIONS[this.phase][event]];
    if (!phase) return false;
    this.phase = phase;
    if (phase === "outside") this.#pinger.stop();
    if (JOBS[phase] !== JOBS[before]) {
      const spare = this.#job?.socket;
      this.#job = null;
      if (spare !== this.#socket) spare?.close();
      if (JOBS[phase] === "return") this.#return();
    }
    this.#publish();
    return true;
  }

  #publish() {
    for (const wake of this.#waiters) wake();
    this.#listener.changed();
  }

  /** @param {Refused} why */
  #putOut(why) {
    this.#fire("out");
    this.#listener.putOut(why);
  }

  #dial() {
    return new Socket(this.#network, {
      probe: this.#failed?.wasOpen === false,
      patience: this.#patience,
      onFrame: (socket, frame) => this.#onFrame(socket, frame),
      onClose: (socket) => this.#onClose(socket),
    });
  }

  #ownSocket() {
    if (!this.#socket || this.#socket.isClosed) this.#socket = this.#dial();
    return this.#socket;
  }

  #dropSocket() {
    const socket = this.#socket;
    this.#socket = null;
    socket?.close();
  }

  /** @param {Socket} socket */
  #onClose(socket) {
    if (socket !== this.#socket && socket !== this.#job?.socket) return;
    if (socket.timedOut) this.#patience = Math.min(this.#patience * 2, LONGEST_TRY_MS);
    // The server hangs up on an idle socket, which is no failure.
    if (socket.timedOut || !socket.wasOpen) this.#failed = socket;
    this.#refusals = socket.wasRefused ? this.#refusals + 1 : 0;
    if (socket === this.#socket) this.#pinger.stop();
    if (!(socket === this.#socket && this.#fire("dropped"))) this.#listener.changed();
  }

  /** @param {Socket} socket @param {Frame} frame */
  #onFrame(socket, frame) {
    const entered = frame.type === this.#known.types.entered;
    if (entered && socket !== this.#socket) {
      this.#dropSocket();
      this.#socket = socket;
    }
    if (socket !== this.#socket) return;
    const wasDown = !this.isConnected;
    [this.#failed, this.#refusals, this.#patience] = [null, 0, FIRST_TRY_MS + 2 * this.#pinger.roundTrip];
    if (entered) {
      this.#known.receive(/** @type {never} */ (frame));
      this.isHealthy = true;
      // One who is inside already has been moved to another seek's room, or given another place or key.
      if (!this.#fire("joined")) this.#publish();
    } else if (this.isInside) {
      this.#receive(frame);
    } else if (wasDown) {
      this.#publish();
    }
    if (this.isReady || this.phase === "reconnecting") this.#pinger.restart(socket, Boolean(this.#known.isOnTheClock));
  }

  /** @param {Frame} frame */
  #receive(frame) {
    if (this.#known.types.changed.includes(frame.type)) {
      this.#known.receive(/** @type {never} */ (frame));
      this.isHealthy = true;
      if (!this.#fire("works")) this.#publish();
    } else if (frame.type === "pong") {
      this.isHealthy = frame.healthy;
      if (!this.#fire(this.isHealthy ? "works" : "struggles")) this.#listener.changed();
    } else if (frame.type === "left" && frame.message) {
      this.#putOut(refusalOf({ ...frame, code: "blocked", message: frame.message }));
    } else if (frame.type === this.#known.types.left && "reason" in frame) {
      this.#putOut(new Refused(frame.reason, t("You are no longer in the room.")));
    } else if (frame.type === "error" && frame.code === "unavailable") {
      this.#fire("struggles");
    }
  }

  #return() {
    this.#getIn(this.#known.requestToReturn(), Infinity).catch((refusal) => {
      this.#dropSocket();
      this.#putOut(refusal);
    });
  }

  /**
   * Sends the request on one socket after another, until it is let in or gets a refusal that will last.
   * @param {Ask} request @param {number} giveUpAt
   */
  async #getIn(request, giveUpAt) {
    /** @type {{socket: Socket | null}} */
    const job = { socket: null };
    const isReturning = JOBS[this.phase] === "return";
    this.#job = job;
    for (let failures = 0; ; failures++) {
      if (isReturning || failures) await this.#pause(failures);
      if (this.#job !== job) return false;
      job.socket = isReturning ? this.#dial() : this.#ownSocket();
      try {
        await job.socket.ask(request, this.#patience);
        return true;
      } catch (error) {
        if (this.#job !== job) return false;
        const code = codeOf(error);
        if (!(code === "unreachable" || code === "unavailable" || (code === "rate_limited" && this.isInside)))
          throw error;
        // It may be in the room after all, or be on a failing node.
        job.socket.close();
        if (this.isRefused && giveUpAt < Infinity) throw turnedAway();
        if (performance.now() > giveUpAt) throw error;
      }
    }
  }
}
