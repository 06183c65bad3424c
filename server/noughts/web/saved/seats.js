// What this browser remembers, for all its tabs: its seats, the tokens of entries that are not yet answered, and the
// person's name. Each tab also remembers which seat of a room is its own.
import { Records, safely } from "./records.js";

const [SEAT, ENTRY, NAME] = ["noughts.seat.", "noughts.entry.", "noughts.name"];
const [MINUTE_MS, DAY_MS] = [60_000, 86_400_000];

/**
 * `stage` is "seeking" for a quick match with no move yet, which can go back to waiting, "over" after a game, and
 * "lost" once the server no longer knows the seat.
 * @typedef {Ticket & {usedAt: number, stage?: string, isDismissed?: boolean}} SavedSeat
 * @typedef {{request: Ask, usedAt: number}} SavedEntry
 */

export const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

// The token of a game on one device says so itself, and leads to the second seat's. So no lost frame, reload or move
// to another device can leave one seat without the other.
const [BOTH, SECOND] = ["both-", "second-"];
/** @param {unknown} token */
export const holdsBothSeats = (token) => String(token).startsWith(BOTH);
/** @param {string} token */
export const secondToken = (token) => token.replace(BOTH, SECOND);

/** @param {State | null} state */
function stageOf(state) {
  if (!state) return "lost";
  if (state.result) return "over";
  return state.quick && state.game === 1 && !state.moves.length ? "seeking" : "live";
}
/** @param {Ticket} ticket */
const seatKey = ({ room, seat }) => `${SEAT}${room}.${seat}`;
/** @param {Ask} request */
const entryKey = ({ type, room = "" }) => `${ENTRY}${type}.${room}`;
/** @param {Ask} request */
const purpose = (request) => JSON.stringify({ ...request, name: undefined, token: undefined });

export class Seats {
  #stores;
  #records;
  /** Set only if the browser would not store it. @type {string | null} */
  #name = null;

  /** @param {{localStorage: Storage, sessionStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#stores = stores;
    this.#records = new Records(stores, scope);
  }

  get name() {
    return this.#name ?? safely(() => this.#stores.localStorage.getItem(NAME)) ?? "";
  }

  set name(name) {
    this.#name = name;
    safely(() => {
      this.#stores.localStorage.setItem(NAME, name);
      this.#name = null;
    });
  }

  /** For a name that the server has refused. @param {unknown} name */
  forgetName(name) {
    if (name === this.name) this.name = "";
  }

  /** The last used first. Only the server knows how long a room lasts, so age alone drops none. @returns {SavedSeat[]} */
  all() {
    return this.#records.recent(SEAT, 30 * DAY_MS, ({ stage }) => stage === "lost").sort((a, b) => b.usedAt - a.usedAt);
  }

  /** The seat that this tab has claimed in the room; for a new tab, any that the browser holds. @param {string} room */
  seatIn(room) {
    const claimed = safely(() => this.#stores.sessionStorage.getItem(SEAT + room));
    return this.all().find((each) => each.room === room && (claimed === null || String(each.seat) === claimed));
  }

  /** @param {{room: string, seat: number}} ticket */
  claim({ room, seat }) {
    safely(() => this.#stores.sessionStorage.setItem(SEAT + room, String(seat)));
  }

  /**
   * Every write wakes the other tabs, so one that says nothing new is left out.
   * @param {Ticket} ticket
   * @param {State} state
   */
  save(ticket, state) {
    const { room, seat, token } = ticket;
    const [stage, old] = [stageOf(state), this.#records.read(seatKey(ticket))];
    const isSame = old?.token === token && old.stage === stage && !old.isDismissed;
    if (isSame && Date.now() - old.usedAt < MINUTE_MS) return;
    this.#records.write(seatKey(ticket), { room, seat, token, stage, usedAt: Date.now() });
  }

  /**
   * Notes how a room stands, without counting that as a use of the seat. A lost seat stays saved, as only its token
   * lets the room's page find out what became of it, and tell the person.
   * @param {Ticket} ticket @param {State | null} state
   */
  restage(ticket, state) {
    const [stage, old] = [stageOf(state), this.#records.read(seatKey(ticket))];
    if (old?.token === ticket.token && old.stage !== stage) this.#records.write(seatKey(ticket), { ...old, stage });
  }

  /** Takes it off the list until it is next used. The room's link still leads back to it. @param {Ticket} ticket */
  dismiss(ticket) {
    const old = this.#records.read(seatKey(ticket));
    if (old?.token === ticket.token) this.#records.write(seatKey(ticket), { ...old, isDismissed: true });
  }

  /** @param {Ticket} ticket */
  isStored(ticket) {
    return this.#records.isStored(seatKey(ticket));
  }

  /** Only if the token is the same: another tab may have taken that seat afresh. @param {Ticket} ticket */
  forget(ticket) {
    if (this.#records.read(seatKey(ticket))?.token === ticket.token) this.#records.remove(seatKey(ticket));
  }

  /**
   * Gives a request for a seat its token, and saves it. The same request from any tab gets the same token until it
   * is answered, and so does a quick match while one is on, so nobody takes two seats or meets themselves.
   * @param {Ask} request @returns {Ask}
   */
  begin(request, isForBothSeats = false) {
    const earlier = this.unanswered(request);
    const seek = request.type === "quick_match" ? this.all().find(({ stage }) => stage === "seeking") : null;
    const isRepeat =
      earlier && purpose(earlier) === purpose(request) && holdsBothSeats(earlier.token) === isForBothSeats;
    const token = seek?.token ?? (isRepeat ? earlier.token : (isForBothSeats ? BOTH : "") + newToken());
    this.#records.write(entryKey(request), { request: { ...request, token }, usedAt: Date.now() });
    return { ...request, token };
  }

  /** The request of this type, for this room, that was sent and never answered. @param {Ask} like */
  unanswered(like) {
    /** @type {SavedEntry[]} */
    const entries = this.#records.recent(ENTRY, DAY_MS);
    return entries.find(({ request }) => entryKey(request) === entryKey(like))?.request;
  }

  /** @param {Ask} request */
  answered(request) {
    if (this.unanswered(request)?.token === request.token) this.#records.remove(entryKey(request));
  }
}
