// The socket to the server. It opens when it is needed, so an idle page that was hung up on never notices.

const ANSWER_WITHIN_MS = 6000;

export class Refused extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class Link {
  onFrame = () => {};
  onDrop = () => {};
  #socket = null;
  #unsent = [];
  #pending = new Map();
  #lastId = 0;

  /** Resolves with the reply, after `onFrame` has seen it. */
  ask(request) {
    this.#socket ??= this.#open();
    const id = ++this.#lastId;
    const text = JSON.stringify({ ...request, id });
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    else this.#unsent.push(text);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#drop(), ANSWER_WITHIN_MS);
      this.#pending.set(id, { resolve, reject, timer });
    });
  }

  /** For a request that is harmless to repeat. */
  query(request) {
    return this.ask(request).catch((error) => (error.code === "disconnected" ? this.ask(request) : Promise.reject(error)));
  }

  /** Hangs up, which gives up no seat. */
  close() {
    const socket = this.#socket;
    this.#socket = null;
    this.#unsent = [];
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    for (const { reject, timer } of this.#pending.values()) {
      clearTimeout(timer);
      reject(new Refused("disconnected", "The server cannot be reached. Check your connection, and try again."));
    }
    this.#pending.clear();
  }

  #drop() {
    this.close();
    this.onDrop();
  }

  #open() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
    socket.onopen = () => {
      for (const text of this.#unsent.splice(0)) socket.send(text);
    };
    socket.onclose = () => this.#drop();
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      const waiter = this.#pending.get(frame.id);
      this.#pending.delete(frame.id);
      clearTimeout(waiter?.timer);
      if (frame.type === "error") waiter?.reject(new Refused(frame.code, frame.message));
      else waiter?.resolve(frame);
      this.onFrame(frame);
    };
    return socket;
  }
}
