// One WebSocket to the server: sends requests, pairs them with their replies, and passes on every frame.
import { LOCALE, sentences, t } from "../language.js";

/**
 * @typedef {object} Network
 * @property {() => WebSocket} dial The socket may be open already.
 * @property {(signal: AbortSignal) => Promise<boolean>} answers Whether a node answers a plain request.
 */

export class Refused extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * The refusal in an error frame, or in a `left` frame that a block caused. A block's end is given in the reader's own
 * time.
 * @param {{code: string, message: string, retry_after?: number | null}} frame
 */
export function refusalOf({ code, message, retry_after: wait }) {
  if (code !== "blocked" || !wait) return new Refused(code, message);
  const date = new Date(Date.now() + wait).toLocaleString(LOCALE, { dateStyle: "long", timeStyle: "short" });
  // Translators: whoever runs the site has kept this player from strangers. {date} is like "14 March 2026 at 15:30".
  return new Refused(code, sentences(message, t("The block ends on {date}.", { date })));
}

export const unreachable = () => new Refused("unreachable", t("The server could not be reached."));

export const turnedAway = () =>
  new Refused(
    "unreachable",
    t("The server would not let you in. It may be full, or set up wrongly. Whoever runs it can see why in its log."),
  );

/** @param {unknown} error */
export const codeOf = (error) => (error instanceof Refused ? error.code : "");

/**
 * What a person may read of an error. Only a `Refused` or a plain `Error` holds a sentence. Any other kind is a bug.
 * @param {unknown} error
 */
export function messageOf(error) {
  if (error instanceof Error && error.name === "Error") return error.message;
  console.error(error);
  return t("Something went wrong. Reload the page.");
}

const [MAX_FRAME, OPEN] = [4096, 1];

export class Socket {
  wasOpen = false;
  timedOut = false;
  /** The server answered a plain request, and then would not open this socket. */
  wasRefused = false;
  #closing = new AbortController();
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {send(): void, settle(reply: Frame | null): void}>} */
  #pending = new Map();
  #lastId = 0;
  #dialTimer = 0;
  #onClose;

  /**
   * Dials. After a failure, `probe` first, as Firefox delays each failed WebSocket for longer, up to a minute.
   * @param {Network} network
   * @param {{
   *   probe: boolean, patience: number, onFrame(socket: Socket, frame: Frame): void, onClose(socket: Socket): void
   * }} options
   */
  constructor(network, { probe, patience, onFrame, onClose }) {
    this.#onClose = onClose;
    const wait = () => {
      clearTimeout(this.#dialTimer);
      this.#dialTimer = setTimeout(() => this.#timeOut(), patience);
    };
    const dial = () => {
      wait();
      this.#socket = network.dial();
      const opened = () => {
        clearTimeout(this.#dialTimer);
        this.wasOpen = true;
        for (const request of this.#pending.values()) request.send();
      };
      if (this.#socket.readyState === OPEN) opened();
      else this.#socket.onopen = opened;
      this.#socket.onclose = () => {
        this.wasRefused = probe && !this.wasOpen;
        this.close();
      };
      this.#socket.onmessage = ({ data }) => {
        const frame = JSON.parse(data);
        // Settled first, as the frame may lead to this socket's closing. The asker still runs after `onFrame`.
        this.#pending.get(frame.id)?.settle(frame);
        onFrame(this, frame);
      };
    };
    if (probe) {
      wait();
      network.answers(this.#closing.signal).then((yes) => (yes && !this.isClosed ? dial() : this.close()));
    } else {
      dial();
    }
  }

  get isClosed() {
    return this.#closing.signal.aborted;
  }

  /**
   * Resolves with the reply. If there is none within `patience` ms of sending, the socket is closed.
   * @param {Ask} request @param {number} patience @returns {Promise<unknown>}
   */
  ask(request, patience) {
    const id = ++this.#lastId;
    const text = JSON.stringify({ ...request, id });
    return new Promise((resolve, reject) => {
      if (new TextEncoder().encode(text).length > MAX_FRAME)
        throw new Refused("bad_request", t("That is far too long."));
      if (this.isClosed) throw unreachable();
      let timer = 0;
      const send = () => {
        this.#socket?.send(text);
        timer = setTimeout(() => this.#timeOut(), patience);
      };
      /** @param {Frame | null} reply */
      const settle = (reply) => {
        clearTimeout(timer);
        this.#pending.delete(id);
        if (reply && reply.type !== "error") resolve(reply);
        else reject(reply ? refusalOf(reply) : unreachable());
      };
      this.#pending.set(id, { send, settle });
      if (this.wasOpen) send();
    });
  }

  /** Hangs up, which gives up no seat. */
  close() {
    if (this.isClosed) return;
    this.#closing.abort();
    clearTimeout(this.#dialTimer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    for (const request of this.#pending.values()) request.settle(null);
    this.#onClose(this);
  }

  #timeOut() {
    this.timedOut = true;
    this.close();
  }
}
