// What this browser remembers, for all its tabs: its seats, the requests and links that are not yet answered, and the
// person's name. Each tab also remembers which seat of a room is its own.

import { OwnName } from "./name.js";
import { DAY_MS, KEY_KEPT_FOR_MS, Records, safely } from "./records.js";

const [SEAT, UNANSWERED] = ["noughts.seat.", "noughts.entry."];
export const LINK = "noughts.link.";
const MINUTE_MS = 60_000;

/**
 * A seat's `stage` is "seeking" for a quick match with no move yet, which can go back to waiting, "over" after a game,
 * and "lost" while the server does not know it. A lost seat is hidden, and `isTold` once its room's page has said so.
 * `seeksAs` is the name that a quick match is waiting under.
 * @typedef {Ticket & {usedAt: number, stage?: string, isDismissed?: boolean, isTold?: boolean, seeksAs?: string}} SavedSeat
 * @typedef {{request: Ask, usedAt: number}} Unanswered
 * @typedef {{code: string, key: string, nonce: string}} SavedLink A personal link whose real token has not yet come.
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
const unansweredKey = ({ type, room = "" }) => `${UNANSWERED}${type}.${room}`;
/**
 * What a request is for, as text to compare. A repeat gets the name that was first sent, so another name makes another
 * request. A join is the exception, as it may have taken the last seat.
 * @param {Ask} request
 */
const purpose = (request) =>
  JSON.stringify({ ...request, name: request.type !== "join" && request.name, token: undefined });

export class Seats {
  #stores;
  #records;
  ownName;

  /** @param {{localStorage: Storage, sessionStorage: Storage}} stores */
  constructor(stores, scope = "") {
    this.#stores = stores;
    this.#records = new Records(stores, scope);
    this.ownName = new OwnName(stores);
  }

  /** The seats that are not hidden, the last used first. */
  all() {
    return this.#kept().filter(({ stage }) => stage !== "lost");
  }

  /** The seat of the quick match that is on, if one is. */
  get seek() {
    return this.all().find(({ stage }) => stage === "seeking");
  }

  hidden() {
    return this.#kept().filter(({ stage }) => stage === "lost");
  }

  /** Every seat. Only the server knows how long a room lasts, so age drops none that it knows. @returns {SavedSeat[]} */
  #kept() {
    const kept = this.#records.recent(SEAT, KEY_KEPT_FOR_MS, ({ stage }) => stage === "lost");
    return kept.sort((a, b) => b.usedAt - a.usedAt);
  }

  /** The seat that this tab uses in the room; for a new tab, any that the browser holds. @param {string} room */
  seatIn(room, among = this.all()) {
    const own = safely(() => this.#stores.sessionStorage.getItem(SEAT + room));
    return among.find((each) => each.room === room && (own === null || String(each.seat) === own));
  }

  /** @param {{room: string, seat: number}} ticket */
  useInThisTab({ room, seat }) {
    safely(() => this.#stores.sessionStorage.setItem(SEAT + room, String(seat)));
  }

  /**
   * Saves a seat, unless that says nothing new, as every write wakes the other tabs.
   * @param {Ticket} ticket @param {State} state
   */
  save(ticket, state) {
    const { room, seat, token } = ticket;
    const [stage, old] = [stageOf(state), this.#records.read(seatKey(ticket))];
    const seeksAs = state.quick && state.status === "waiting" ? (state.players.X ?? state.players.O)?.name : undefined;
    const isSame = old?.token === token && old.stage === stage && old.seeksAs === seeksAs && !old.isDismissed;
    if (isSame && Date.now() - old.usedAt < MINUTE_MS) return;
    this.#records.write(seatKey(ticket), { room, seat, token, stage, seeksAs, usedAt: Date.now() });
  }

  /**
   * Notes how a room stands, without counting that as a use of the seat. With no state, the seat is hidden.
   * @param {Ticket} ticket @param {State | null} state
   */
  restage(ticket, state) {
    const [stage, old] = [stageOf(state), this.#records.read(seatKey(ticket))];
    if (old?.token === ticket.token && old.stage !== stage)
      this.#records.write(seatKey(ticket), { ...old, stage, isTold: undefined });
  }

  /** Hides a seat that the server has refused to its room's page, which tells the person. @param {Ticket} ticket */
  hide(ticket) {
    const old = this.#records.read(seatKey(ticket));
    if (old?.token === ticket.token) this.#records.write(seatKey(ticket), { ...old, stage: "lost", isTold: true });
  }

  /** Takes a seat off the list until it is next used. The room's link still leads back to it. @param {Ticket} ticket */
  dismiss(ticket) {
    const old = this.#records.read(seatKey(ticket));
    if (old?.token === ticket.token) this.#records.write(seatKey(ticket), { ...old, isDismissed: true });
  }

  /** @param {Ticket} ticket */
  isStored(ticket) {
    return this.#records.isStored(seatKey(ticket));
  }

  /** Deletes a seat that the person has given up, unless another tab has taken it afresh. @param {Ticket} ticket */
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
    const seek = request.type === "quick_match" ? this.seek : null;
    const isRepeat =
      earlier && purpose(earlier) === purpose(request) && holdsBothSeats(earlier.token) === isForBothSeats;
    const token = seek?.token ?? (isRepeat ? earlier.token : (isForBothSeats ? BOTH : "") + newToken());
    this.#records.write(unansweredKey(request), { request: { ...request, token }, usedAt: Date.now() });
    return { ...request, token };
  }

  /** The request of this type, for this room, that was sent and never answered. @param {Ask} like */
  unanswered(like) {
    /** @type {Unanswered[]} */
    const all = this.#records.recent(UNANSWERED, DAY_MS);
    return all.find(({ request }) => unansweredKey(request) === unansweredKey(like))?.request;
  }

  /** @param {Ask} request */
  answered(request) {
    if (this.unanswered(request)?.token === request.token) this.#records.remove(unansweredKey(request));
  }

  /** @returns {SavedLink[]} */
  links() {
    return this.#records.recent(LINK, KEY_KEPT_FOR_MS);
  }

  /**
   * Saves a link. A spent key works again only with its nonce, so all tabs share the first that was saved.
   * @param {string} code @param {string} key
   */
  saveLink(code, key, nonce = newToken()) {
    const link = this.links().find((each) => each.code === code && each.key === key) ?? { code, key, nonce };
    this.#records.write(LINK + code, { ...link, usedAt: Date.now() });
    return link;
  }

  /** @param {SavedLink} link */
  forgetLink({ code, key }) {
    if (this.#records.read(LINK + code)?.key === key) this.#records.remove(LINK + code);
  }
}
