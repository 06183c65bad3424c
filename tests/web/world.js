// The browser's client outside a browser: a real server, virtual time, and sockets that fail on cue.
// Time moves only when the server has answered all that it was sent, so no test waits.
import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import WebSocket from "ws";
import { finishWaitingRequests } from "../../server/noughts/web/net/requests.js";
import { RoomClient } from "../../server/noughts/web/net/room-client.js";
import { PendingRequests } from "../../server/noughts/web/saved/pending.js";
import { Seats } from "../../server/noughts/web/saved/seats.js";
import { storage } from "./storage.js";

const URL = process.env.NOUGHTS_SOCKET;
if (!URL) throw new Error("These tests need a server. Run them with: make test ARGS=tests/web");

/** A plain connection that nothing happens to. */
export class Peer {
  state = null;
  #waiting = new Map();
  #lastId = 0;

  constructor(onFrame = () => {}) {
    this.socket = new WebSocket(URL);
    this.opened = once(this.socket, "open");
    this.socket.on("message", (data) => {
      const frame = JSON.parse(data);
      this.state = frame.state ?? this.state;
      if (this.#waiting.has(frame.id)) this.#waiting.get(frame.id)(frame);
      else onFrame(String(data));
    });
  }

  async ask(type, fields) {
    await this.opened;
    const id = `own ${++this.#lastId}`;
    this.socket.send(JSON.stringify({ type, id, ...fields }));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** Waits in real time, for what the server does by itself. */
  async untilPlaying() {
    while (this.state.status !== "playing") await once(this.socket, "message");
  }

  async close() {
    await this.opened;
    this.socket.close();
    await once(this.socket, "close");
  }
}

/** What the client takes for a WebSocket. As on TCP, nothing overtakes a frame that is late or lost. */
class FaultySocket {
  isCut = false;
  isLost = false;
  #free = { up: 0, down: 0 };

  constructor(world, device) {
    [this.world, this.device] = [world, device];
    this.#pass("up", "dial", () => {
      this.far = new Peer((data) => this.#pass("down", data, () => this.onmessage?.({ data })));
      world.peers.add(this.far);
      world.work(this.far.opened.then(() => this.#pass("down", "open", () => this.onopen?.())));
    });
  }

  send(text) {
    this.device.sent.push({ request: JSON.parse(text), saved: JSON.stringify(this.device.storage) });
    this.#pass("up", text, () => this.world.peers.has(this.far) && this.far.socket.send(text));
  }

  /** What was sent before may still arrive. */
  close() {
    this.#later("up", 0, () => this.isLost || this.world.hangUp(this.far));
  }

  cut() {
    this.isCut = true;
    this.world.hangUp(this.far);
    setTimeout(() => this.onclose?.(), 0);
  }

  #pass(way, frame, deliver) {
    if (this.isCut || this.isLost) return;
    this.world.traffic++;
    const fault = this.device.faultFor(frame);
    if (fault === "lose") this.isLost = true;
    else if (fault === "cut") this.cut();
    else this.#later(way, fault ?? 0, () => this.isCut || deliver());
  }

  #later(way, delay, action) {
    this.#free[way] = Math.max(this.#free[way], performance.now() + delay);
    setTimeout(action, this.#free[way] - performance.now());
  }
}

/** One browser: its storage, its tabs and its network. */
class Device {
  storage = storage();
  tabs = [];
  sockets = [];
  sent = [];
  /** What its tabs have said of requests that other tabs left waiting. */
  failures = [];
  /** Given each frame, and "dial" and "open", says "lose", "cut", a delay in ms, or nothing. */
  faultFor = () => undefined;
  isOffline = false;

  constructor(world) {
    this.world = world;
  }

  tab(sessionStorage = storage()) {
    const dial = () => {
      this.sockets.push(new FaultySocket(this.world, this));
      if (this.isOffline) this.sockets.at(-1).cut();
      return this.sockets.at(-1);
    };
    const [network, stores] = [
      { dial, answers: async () => !this.isOffline },
      { localStorage: this.storage, sessionStorage },
    ];
    const pending = new PendingRequests(stores);
    const client = new RoomClient(network, new Seats(stores), pending);
    finishWaitingRequests(network, pending, (_, message) => this.failures.push(message));
    this.tabs.push(Object.assign(client, { sessionStorage, isAsleep: false }));
    return client;
  }

  /** Closes a tab. Its script stops, so it receives nothing more. */
  shut(tab) {
    this.tabs.splice(this.tabs.indexOf(tab), 1);
    tab.close();
  }

  /** The `storage` event. */
  notify() {
    const [before, now] = [this.noticed, JSON.stringify(this.storage)];
    this.noticed = now;
    if (now !== before) for (const tab of this.tabs) if (!tab.isAsleep) tab.followSeats();
  }
}

export class World {
  peers = new Set();
  traffic = 0;
  #devices = [];
  #work = [];
  #timers = new Map();

  constructor(seed = 1) {
    let [now, lastId, chance] = [0, 0, seed];
    performance.now = () => now;
    Math.random = () => {
      chance = (chance * 48271) % 2147483647;
      return chance / 2147483647;
    };
    globalThis.setTimeout = (action, ms = 0) => {
      const at = now + ms;
      const run = () => {
        now = at;
        action();
      };
      this.#timers.set(++lastId, { at, run });
      return lastId;
    };
    globalThis.clearTimeout = (id) => this.#timers.delete(id);
  }

  device() {
    this.#devices.push(new Device(this));
    return this.#devices.at(-1);
  }

  /** Somebody else, who has sent this request. */
  async peer(type, fields) {
    const peer = new Peer();
    this.peers.add(peer);
    return Object.assign(peer, { reply: await peer.ask(type, fields) });
  }

  work(promise) {
    this.#work.push(promise);
  }

  hangUp(peer) {
    if (this.peers.delete(peer)) this.work(peer.ask("ping").then(() => peer.close()));
  }

  /** A socket's requests are answered in order, so after its pong the server has done all that it was asked. */
  async #quiet() {
    await setImmediate();
    while (this.#work.length || this.traffic) {
      this.traffic = 0;
      await Promise.all(this.#work.splice(0));
      for (let round = 0; round < 2; round++) await Promise.all([...this.peers].map((peer) => peer.ask("ping")));
    }
    for (const device of this.#devices) device.notify();
  }

  /** Lets up to `ms` pass, and says whether `isDone` came true. */
  async until(isDone, ms = 60_000) {
    const end = performance.now() + ms;
    setTimeout(() => {}, ms);
    for (this.traffic++; ; ) {
      await this.#quiet();
      const [id, next] = [...this.#timers].sort(([, a], [, b]) => a.at - b.at)[0] ?? [];
      if (isDone() && !(next?.at <= performance.now())) return true;
      if (!next || next.at > end) return false;
      this.#timers.delete(id);
      next.run();
      this.traffic += next.at === performance.now();
    }
  }

  pass(ms) {
    return this.until(() => false, ms);
  }

  /** Lets time pass until the promise has settled. */
  async run(promise) {
    let isDone = false;
    const done = () => {
      isDone = true;
    };
    promise.then(done, done);
    if (!(await this.until(() => isDone))) throw new Error("It was still not done after a minute.");
    return promise;
  }

  async end() {
    for (const peer of [...this.peers]) this.hangUp(peer);
    await Promise.all(this.#work);
  }
}
