// All that a page asks of a tournament, on a connection of its own beside the room's. It touches no document.

import { newToken } from "../saved/seats.js";
import { isUnanswered } from "../saved/tournaments.js";
import { ChangeQueue } from "./changes.js";
import { Connection } from "./connection.js";
import { KnownRoom } from "./known-room.js";
import { GIVE_UP_AFTER_MS, query } from "./retrying.js";
import { codeOf, Refused } from "./socket.js";
import { TOURNAMENT_CHANGES } from "./tournament-changes.js";

/** @import { Network } from "./socket.js" */

/** @type {Record<string, string>} */
const PLACE_LOST = {
  removed: "You are no longer in this tournament.",
  bad_token: "You are no longer in this tournament.",
  left: "You have left this tournament.",
};
const GONE = ["expired", "unknown_tournament"];
const UNHEARD = { changed() {}, putOut() {} };

/** What a tab knows of its tournament. */
class KnownTournament {
  types = { entered: "entered", changed: ["tournament", "boards"], left: "left_tournament", leave: "leave_tournament" };
  /** @type {Standing | null} */
  standing = null;
  /** @type {{token: string, player: number | null, host: boolean} | null} */
  ticket = null;
  /** The round's rooms, each as a spectator would know it. @type {Map<string, KnownRoom>} */
  boards = new Map();
  wantsBoards = true;

  /** @param {EnteredFrame | TournamentFrame | BoardsFrame} frame */
  take(frame) {
    if (frame.type === "boards") {
      for (const state of frame.boards) {
        const known = this.boards.get(state.room) ?? new KnownRoom();
        known.take({ type: "state", state, now: frame.now });
        this.boards.set(state.room, known);
      }
      return;
    }
    if (frame.tournament.round !== this.standing?.round) this.boards.clear();
    this.standing = frame.tournament;
    if (frame.type === "entered")
      this.ticket = frame.token ? { token: frame.token, player: frame.player, host: frame.host } : null;
  }

  /** This player's pairing in the last round. */
  get pairing() {
    const player = this.ticket?.player;
    return player ? this.standing?.pairings.find(({ players }) => players.includes(player)) : undefined;
  }

  /** A player's phone is spared the wall. @param {{token: string, host?: boolean} | null} [ticket] @returns {Ask} */
  requestToReturn(tournament = this.standing?.code, ticket = this.ticket) {
    const boards = this.wantsBoards && (!ticket || Boolean(ticket.host));
    return ticket
      ? { type: "enter_tournament", tournament, token: ticket.token, boards }
      : { type: "watch_tournament", tournament, boards };
  }
}

export class TournamentClient {
  known = new KnownTournament();
  /** Once the tournament is gone, words that say so. @type {string | null} */
  ended = null;
  /** Until it has one again, why this tab has no place. @type {string | null} */
  placeNews = null;
  onChange = () => {};
  saved;
  connection;
  #changes;
  #network;
  #seats;
  #code = "";
  /** The token with which this tab last asked to be let in. @type {string | undefined} */
  #token;

  /**
   * @param {Network} network
   * @param {import("../saved/seats.js").Seats} seats
   * @param {import("../saved/tournaments.js").SavedTournaments} saved
   */
  constructor(network, seats, saved) {
    this.#network = network;
    this.#seats = seats;
    this.saved = saved;
    this.connection = new Connection(network, this.known, {
      changed: () => this.#changed(),
      putOut: (why) => this.#putOut(why),
    });
    this.#changes = new ChangeQueue(
      this.connection,
      async (/** @type {Standing} */ before) => this.known.standing ?? before,
      "You are no longer in the tournament.",
    );
  }

  checkNow() {
    this.connection.checkNow();
  }

  close() {
    this.connection.close();
  }

  /** Gives its code. @param {string} title @param {State["time_control"]} clock */
  async create(title, clock) {
    const request = this.#seats.begin({ type: "create_tournament", title, clock });
    await this.connection.enter(request, GIVE_UP_AFTER_MS);
    this.#seats.answered(request);
    return this.known.standing?.code;
  }

  /** The code of the tournament that the server finds in this text. @param {string} invitation */
  async find(invitation) {
    await this.connection.enter({ type: "watch_tournament", tournament: invitation }, GIVE_UP_AFTER_MS);
    return this.known.standing?.code;
  }

  /** Returns to this browser's place if it has one, and else only looks on. @param {string} code */
  open(code) {
    this.#code = code;
    return this.#enter().catch((refusal) => this.#putOut(refusal));
  }

  /**
   * The token is saved first, so a lost answer, a reload or a second tab leads to the same place.
   * @param {string} name
   */
  async join(name) {
    const saved = this.saved.get(this.#code);
    if (!saved || isUnanswered(saved)) this.saved.update(this.#code, { token: saved?.token ?? newToken(), name });
    try {
      await this.#enter();
    } catch (error) {
      this.saved.forget(this.#code, this.#token);
      this.open(this.#code);
      throw error;
    }
  }

  /** Call it when another tab has changed what is saved. */
  followSeats() {
    const token = this.saved.get(this.#code)?.token;
    if (token && token !== this.#token) this.open(this.#code);
    else this.onChange();
  }

  /**
   * One of the host's requests, or `leave_tournament`. It ends as one to a room does.
   * @param {keyof typeof TOURNAMENT_CHANGES} type
   * @param {object} [fields]
   */
  async act(type, fields = {}) {
    const { standing } = this.known;
    if (!standing) throw new Refused("not_in_room", "You are not in a tournament.");
    await this.#changes.add(TOURNAMENT_CHANGES[type], { type, ...fields }, standing);
  }

  /**
   * The finished games of one of its rooms, seen from a socket that lasts no longer than that takes.
   * @param {string} room
   */
  async gamesIn(room) {
    const connection = new Connection(this.#network, new KnownRoom(), UNHEARD);
    try {
      await connection.enter({ type: "watch", room }, GIVE_UP_AFTER_MS);
      return (await query(connection, { type: "list_games" })).games;
    } finally {
      connection.close();
    }
  }

  #enter() {
    const saved = this.saved.get(this.#code);
    this.#token = saved?.token;
    return this.connection.enter({
      ...this.known.requestToReturn(this.#code, saved ?? null),
      name: saved?.name ?? undefined,
    });
  }

  #changed() {
    const { standing, ticket, pairing } = this.known;
    if (standing && ticket && this.connection.phase === "inside") {
      const rooms = this.saved.get(standing.code)?.rooms ?? [];
      /** @type {import("../saved/tournaments.js").OwnRoom[]} */
      const fresh =
        pairing && !rooms.some(({ room }) => room === pairing.room)
          ? [{ room: pairing.room, round: standing.round, mark: pairing.players[0] === ticket.player ? "X" : "O" }]
          : [];
      const facts = { title: standing.title, isOver: standing.status === "finished", rooms: [...rooms, ...fresh] };
      this.saved.update(standing.code, { token: ticket.token, host: ticket.host, name: null, ...facts });
      this.placeNews = null;
    }
    this.onChange();
  }

  /** @param {Refused} why */
  #putOut(why) {
    const [code, hadToken] = [codeOf(why), Boolean(this.#token)];
    const isFinal = code in PLACE_LOST || GONE.includes(code) || isUnanswered(this.saved.get(this.#code));
    this.known.ticket = null;
    if (isFinal) this.saved.forget(this.#code, this.#token);
    if (hadToken && isFinal && !GONE.includes(code)) {
      this.placeNews = PLACE_LOST[code] ?? why.message;
      this.open(this.#code);
    } else {
      this.ended = GONE.includes(code) ? "This tournament has expired" : why.message;
    }
    this.onChange();
  }
}
