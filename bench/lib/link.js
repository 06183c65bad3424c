// A socket to noughts for scenarios in which a refusal or a broken connection is a result, not a failure.
import WebSocket from "ws";
import { CONNECTING } from "./game.js";
import { inParallel } from "./loops.js";

const DISCONNECTED = { type: "error", code: "disconnected" };
const UNREAD = { type: "unread" };
const OPTIONS = { perMessageDeflate: false, skipUTF8Validation: true, handshakeTimeout: 20_000 };
const LONGEST_ERROR_BYTES = 512;

export class Link {
  /** Called with each state, if set. */
  onState = null;
  /** Called with each frame and its length in bytes, if set. */
  onFrame = null;
  #socket;
  #skim;
  #waiting = [];
  #lastId = 0;

  /**
   * `skim` leaves long frames unparsed, to keep a load cheap. It is for sockets in no room, which get no pushes.
   * `from` is the loopback address to dial from. With `pingMs`, it pings as the bundled clients do.
   */
  constructor(address, { skim = false, from, pingMs } = {}) {
    const socket = new WebSocket(`ws://${address}/ws`, { ...OPTIONS, localAddress: from });
    this.#socket = socket;
    this.#skim = skim;
    this.closed = new Promise((resolve) => socket.once("close", resolve));
    this.dialled = new Promise((resolve) => socket.once("open", resolve).once("close", resolve));
    const pings = pingMs && setInterval(() => this.ask({ type: "ping" }), pingMs);
    this.closed.then(() => clearInterval(pings));
    socket.on("error", () => {}); // A close follows.
    socket.on("message", (data) => this.#receive(data));
    socket.on("close", () => {
      for (const resolve of this.#waiting.splice(0)) resolve(DISCONNECTED);
    });
  }

  /** Gives the reply, which may be an error. */
  async ask(request) {
    await this.dialled;
    if (this.#socket.readyState !== WebSocket.OPEN) return DISCONNECTED;
    this.#socket.send(JSON.stringify({ ...request, id: ++this.#lastId }));
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Gives the reply, and fails on a refusal. */
  async demand(request) {
    const reply = await this.ask(request);
    if (reply.type === "error") throw new Error(`${request.type} was refused: ${reply.code}`);
    return reply;
  }

  drop() {
    this.#socket.terminate();
  }

  #receive(data) {
    if (this.#waiting.length === 0 && !this.onState && !this.onFrame) return;
    const frame = this.#skim && data.length > LONGEST_ERROR_BYTES ? UNREAD : JSON.parse(data);
    this.onFrame?.(frame, data.length);
    if (frame.state) this.onState?.(frame.state);
    if (frame === UNREAD || Number.isInteger(frame.id)) this.#waiting.shift()(frame);
  }
}

/** Opens `count` links, a few at a time, spread over `addresses`. */
export const openLinks = (addresses, count, options) =>
  inParallel(count, CONNECTING, async (index) => {
    const link = new Link(addresses[index % addresses.length], options);
    await link.dialled;
    return link;
  });
