// All that a page asks of the server. It ties the connection to the seats that the browser has saved, and touches
// no document, so Node's test runner can drive it.

import { t } from "../language.js";
import { isShownAs } from "../saved/name.js";
import { Connection, GIVE_UP_AFTER_MS, withConnection } from "./connection.js";
import { KnownRoom } from "./known-room.js";
import { lonePlayer } from "./notation.js";
import { roomRequests } from "./requests.js";
import { codeOf, messageOf, Refused } from "./socket.js";

/** @type {Record<string, string>} */
const SEAT_LOST = {
  bad_token: t("Your seat was freed while you were away."),
  left: t("Your seat was given up from another tab or device."),
};
/** @type {Record<string, string>} */
const ROOM_LOST = {
  closed: t("This room has closed"),
  blocked: t("This room has closed"),
  expired: t("This room has expired"),
  unknown_room: t("This room has closed or expired"),
};

export class RoomClient extends EventTarget {
  known = new KnownRoom();
  /** The heading for a room that is gone. @type {string | null} */
  ended = null;
  /** Why this tab has lost its seat, until it has one again. @type {string | null} */
  seatNotice = null;
  seats;
  #network;
  connection;
  #requests;
  /** The room that this page is for. */
  #code = "";
  /** The last seat that it held there. @type {(Ticket & {isTold?: boolean}) | null} */
  #held = null;
  /** The tokens that the server has refused to this page, which does not send them again unasked. */
  #refused = new Set();
  #leaving = false;

  /** @param {Network} network @param {Seats} seats @param {PendingRequests} pending */
  constructor(network, seats, pending) {
    super();
    this.seats = seats;
    this.#network = network;
    this.connection = new Connection(network, this.known, {
      changed: () => this.#changed(),
      putOut: (why) => this.#putOut(why),
    });
    this.#requests = roomRequests(this.connection, this.known, pending);
  }

  /** This tab's requests that have not yet ended, in order. */
  get waiting() {
    return this.#requests.waiting();
  }

  /** Has the page draw afresh. A listener's exception never reaches the client. */
  publish() {
    this.dispatchEvent(new Event("change"));
  }

  close() {
    this.#requests.handOver();
    this.connection.close();
  }

  /**
   * Takes this browser's seat back if it has one, even a hidden one, and else only looks on: a link alone never takes a seat.
   * @param {string} code
   */
  async open(code) {
    const [listed, join] = [this.seats.seatIn(code), this.seats.unanswered({ type: "join", room: code })];
    const untried = this.seats.hidden().filter(({ token }) => !this.#refused.has(token));
    const seat = listed ?? this.seats.seatIn(code, untried);
    [this.#code, this.#held, this.ended] = [code, seat ?? null, null];
    if (join && !listed && !this.#refused.has(join.token)) return this.#join(join).catch(() => {});
    try {
      if (listed?.stage === "seeking" && !this.#seeksAsAgreed(listed) && (await this.#seekAnew(listed))) return;
      const request = seat ? { type: "resume", room: code, token: seat.token } : { type: "watch", room: code };
      await this.connection.enter(request);
    } catch (error) {
      this.#putOut(error);
    }
  }

  /**
   * Spends a link's key, and takes its seat with the real token. A refusal costs this tab nothing.
   * @param {SavedLink} link
   */
  spend({ code, key, nonce }) {
    const known = new KnownRoom();
    return withConnection(this.#network, known, async (connection) => {
      await connection.enter({ type: "resume", room: code, token: key, nonce });
      if (!known.ticket || !known.state) return;
      this.seats.save(known.ticket, known.state);
      this.seats.useInThisTab(known.ticket);
      await this.open(code);
    });
  }

  /** Takes the seat that a tournament has kept for this token. @param {string} room @param {string} token */
  resume(room, token) {
    this.#code = room;
    this.connection.enter({ type: "resume", room, token }).catch((refusal) => this.#putOut(refusal));
  }

  /** Takes the seat that this token has, or else the free one. @param {string} room @param {string} token @param {string} name */
  joinWith(room, token, name) {
    [this.#code, this.#held, this.ended] = [room, null, null];
    return this.connection.enter({ type: "join", room, token, name });
  }

  /** Hangs up, and does not follow other tabs back into the room. */
  goOut() {
    [this.#code, this.#held, this.ended, this.seatNotice] = ["", null, null, null];
    [this.known.state, this.known.ticket] = [null, null];
    this.connection.close();
  }

  /** Enters the room that the server finds in this text. @param {string} invitation */
  async find(invitation) {
    await this.connection.enter({ type: "watch", room: invitation }, GIVE_UP_AFTER_MS);
    this.followSeats();
  }

  /** @param {Ask<"create" | "quick_match">} request */
  async start(request, isForBothSeats = false) {
    const { ownName, seek } = this.seats;
    const [wanted, isQuick] = [String(request.name ?? ownName.text), request.type === "quick_match"];
    const name = isQuick || request.public ? await ownName.forStrangers(wanted) : wanted;
    if (name === null) throw new Refused("cancelled", "");
    // A stranger could meet a paused search as soon as it went on, before its name could be changed.
    if (isQuick && seek && !isShownAs(name, seek.seeksAs) && (await this.#seeker(seek))?.online === false)
      this.seats.forget(seek);
    const take = () => this.#takeSeat(this.seats.begin({ ...request, name }, isForBothSeats), GIVE_UP_AFTER_MS);
    await take();
    // An old token has led to a game that ended while the person was away. They asked for a new one.
    if (isQuick && this.known.state?.result) await take();
    // Another tab has kept the search going.
    if (seek && seek.token === this.known.seek?.token && !isShownAs(name, seek.seeksAs))
      await this.act("rename", { name });
  }

  /** @param {string} name */
  join(name) {
    if (this.seats.seatIn(this.#code)) return this.open(this.#code);
    return this.#join(this.seats.begin({ type: "join", room: this.#code, name }));
  }

  /** Takes up the seat that another tab has saved, if this tab has none. */
  followSeats() {
    if (this.known.ticket || this.#leaving || this.connection.phase === "entering") return;
    const moved = this.seats.all().find(({ token }) => token === this.#held?.token);
    const seat = moved ?? this.seats.seatIn(this.#code);
    if (seat) this.open(seat.room);
  }

  /**
   * Sends a request after this tab's earlier ones, and resolves once it has happened. An error names what did not.
   * @param {string} type @param {object} [fields]
   */
  async act(type, fields = {}) {
    const { state, mark, ticket } = this.known;
    if (!state) throw new Refused("not_in_room", t("You are not in a room."));
    await this.#requests.add({ type, ...fields }, { state, me: mark }, ticket?.token);
  }

  /** Gives the seat up for good. */
  async leave() {
    this.#leaving = true;
    try {
      await this.act("leave");
    } finally {
      this.#leaving = this.connection.phase === "outside";
    }
  }

  /**
   * @template {keyof Replies} Type
   * @param {Ask<Type>} request @param {() => boolean} isWanted @returns {Promise<Replies[Type]>}
   */
  query(request, isWanted = () => true) {
    return this.connection.query(request, isWanted);
  }

  /** @param {SavedSeat} seek */
  #seeksAsAgreed({ seeksAs }) {
    const { ownName } = this.seats;
    return isShownAs(ownName.text, seeksAs) && ownName.isAgreed(ownName.text);
  }

  /** This seat's player, if it is still waiting for a stranger. @param {Ticket} seek */
  async #seeker(seek) {
    const { seats } = await this.connection.listSeats([seek], GIVE_UP_AFTER_MS);
    const state = seats[0]?.state;
    return state?.status === "waiting" ? lonePlayer(state) : null;
  }

  /** Goes on with a search under the person's present name. False if it is no longer waiting. @param {Ticket} seek */
  async #seekAnew(seek) {
    // Meanwhile, and if the person backs out, this tab follows no other into the room.
    [this.#code, this.#held] = ["", null];
    if (await this.#seeker(seek)) return this.start({ type: "quick_match" }).then(() => true);
    [this.#code, this.#held] = [seek.room, seek];
    return false;
  }

  /** @param {Ask} request */
  async #join(request) {
    try {
      await this.#takeSeat(request);
    } catch (error) {
      if (codeOf(error) === "room_full") this.seatNotice = t("Someone else took the seat first, so you are watching.");
      this.open(this.#code);
      if (codeOf(error) !== "room_full") throw error;
    }
  }

  /** @param {Ask} request @param {number} [giveUpAfter] */
  async #takeSeat(request, giveUpAfter) {
    try {
      if (await this.connection.enter(request, giveUpAfter)) this.seats.answered(request);
    } catch (error) {
      if (codeOf(error) === "name_refused") this.seats.ownName.forget(request.name);
      // After anything but a plain no, the seat may be ours after all.
      if (codeOf(error) === "unknown_room") this.#refused.add(request.token);
      else if (!["unreachable", "unavailable"].includes(codeOf(error))) this.seats.answered(request);
      throw error;
    }
  }

  #changed() {
    const { state, ticket } = this.known;
    if (state && this.connection.isInside) this.#code = state.room;
    if (state && ticket && this.connection.phase === "inside") {
      this.seats.save(ticket, state);
      this.seats.useInThisTab(ticket);
      // The server may move a seek to another room.
      if (this.#held?.token === ticket.token && this.#held.room !== ticket.room) this.seats.forget(this.#held);
      [this.#held, this.seatNotice, this.ended] = [ticket, null, null];
    }
    this.publish();
  }

  /** @param {unknown} why */
  #putOut(why) {
    const [code, message, held] = [codeOf(why), messageOf(why), this.#held];
    const isGone = code in SEAT_LOST || code in ROOM_LOST;
    // A seek that an admin has closed must not open itself again.
    const seek = code === "closed" || code === "blocked" ? null : this.known.seek;
    // The server may have moved it while this tab was offline. A tab that stops it deletes its token.
    const isKept = [...this.seats.all(), ...this.seats.hidden()].some(({ token }) => token === held?.token);
    const seekGoesOn = seek && isGone && code !== "left" && isKept;
    this.known.ticket = null;
    if (held && isGone) {
      this.#refused.add(held.token);
      // The server's word alone never deletes a token.
      if (this.#leaving) this.seats.forget(held);
      else this.seats.hide(held);
    }
    if (this.#leaving) return;
    if (seekGoesOn) {
      this.connection.enter(seek).catch((refusal) => this.#putOut(refusal));
    } else if (seek) {
      this.ended = isGone ? t("The search was stopped in another tab") : message;
      if (isGone) this.followSeats();
    } else if (code in SEAT_LOST && held) {
      if (!held.isTold) this.seatNotice = SEAT_LOST[code];
      this.open(this.#code);
    } else {
      this.ended = code === "cancelled" ? t("The search is paused") : (ROOM_LOST[code] ?? message);
      this.seatNotice = code === "blocked" ? message : null;
    }
    this.publish();
  }
}
