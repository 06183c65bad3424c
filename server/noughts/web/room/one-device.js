// Two people on one device: an ordinary room, whose second seat this tab holds through a client of its own.
// In any other room, every request goes straight to the first client.

import { OTHER } from "../net/notation.js";
import { RoomClient } from "../net/room-client.js";
import { codeOf } from "../net/socket.js";
import { PendingRequests } from "../saved/pending.js";
import { prefer, preferences } from "../saved/preferences.js";
import { holdsBothSeats, Seats, secondToken } from "../saved/seats.js";
import { client, network } from "../ui/clients.js";
import { listen } from "../ui/dom.js";
import { SCOPE } from "../ui/site.js";

// `shownName` puts these into the reader's language.
export const FIRST_NAME = "Player 1";
const SECOND_NAME = "Player 2";

// The first seat's token leads to this seat, so it is not saved, and the game is listed once.
const NO_STORAGE = /** @type {Window} */ ({});
export const secondClient = new RoomClient(network, new Seats(NO_STORAGE), new PendingRequests(window, SCOPE));

export class OneDevice {
  /** @type {"none" | "joining" | "held" | "leaving" | "given_up"} */
  #secondSeat = "none";
  /** @type {WeakMap<State, State>} */
  #shown = new WeakMap();

  constructor() {
    secondClient.goOut();
    listen(secondClient, "change", () => this.#secondSeat === "held" && this.follow());
  }

  /** Whether both seats are this tab's. If someone else has come by the second, it is a room like any other. */
  get isOn() {
    return holdsBothSeats(client.known.ticket?.token) && this.#secondSeat !== "given_up";
  }

  /** The mark that the page calls "you": with two at the screen, nobody. */
  get reader() {
    return this.isOn ? null : client.known.mark;
  }

  /** The mark whose controls are on show. */
  get actor() {
    const { state, mark } = client.known;
    if (!this.isOn || !state?.turn) return mark;
    return state.draw_offer ? OTHER[state.draw_offer] : state.turn;
  }

  get waiting() {
    return [...client.waiting, ...secondClient.waiting];
  }

  /** Keeps the second seat in step with the first client. */
  follow() {
    const { ticket } = client.known;
    if (!ticket || !this.isOn) return secondClient.goOut();
    if (secondClient.known.ticket || this.#secondSeat === "joining" || this.#secondSeat === "leaving") return;
    this.#secondSeat = "joining";
    /** @param {"held" | "given_up"} outcome */
    const settle = (outcome) => () => {
      this.#secondSeat = outcome;
      client.known.catchUpWith(secondClient.known);
      client.publish();
    };
    const name = preferences().secondName || SECOND_NAME;
    /** @param {string} as */
    const join = (as) => secondClient.joinWith(ticket.room, secondToken(ticket.token), as);
    /** @param {unknown} error */
    const joinUnnamed = (error) => {
      if (codeOf(error) !== "name_refused") throw error;
      prefer({ secondName: "" });
      return join(name === SECOND_NAME ? "" : SECOND_NAME);
    };
    join(name).catch(joinUnnamed).then(settle("held"), settle("given_up"));
  }

  /**
   * The state without what passes between the seats: nobody is invited, away or asked for a rematch.
   * @param {State | null} state
   */
  shown(state) {
    if (!state || !this.isOn) return state;
    const { X, O } = state.players;
    if (!X || !O || !secondClient.known.state) return null;
    const shown = this.#shown.get(state) ?? {
      ...state,
      players: { X: { ...X, online: true }, O: { ...O, online: true } },
      deadlines: state.deadlines.filter(({ kind }) => kind === "first_move"),
      claim_at: null,
      rematch_offer: null,
    };
    this.#shown.set(state, shown);
    return shown;
  }

  /** @param {string} type @param {object} [fields] */
  async act(type, fields) {
    const { state } = client.known;
    if (!this.isOn || !state) return client.act(type, fields);
    const mark = type === "move" || type === "resign" ? state.turn : this.actor;
    await actAs(mark === secondClient.known.mark ? secondClient : client, type, fields);
    if (type === "rematch" && client.known.state?.game === state.game) await actAs(secondClient, type, fields);
  }

  /** @param {string} name */
  async renameSecond(name) {
    await actAs(secondClient, "rename", { name: name.trim() || SECOND_NAME });
    prefer({ secondName: name.trim() });
  }

  async leave() {
    if (!this.isOn) return client.leave();
    this.#secondSeat = "leaving";
    try {
      await secondClient.leave();
      await client.leave();
    } catch (error) {
      this.#secondSeat = "held";
      throw error;
    }
  }
}

/**
 * Sends a request from one seat. Either socket may be the first to receive a change, so each catches up with the other.
 * @param {RoomClient} seat @param {string} type @param {object} [fields]
 */
async function actAs(seat, type, fields) {
  seat.known.catchUpWith(client.known);
  await seat.act(type, fields);
  client.known.catchUpWith(seat.known);
  client.publish();
}
