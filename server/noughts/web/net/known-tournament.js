// What a tab knows of its tournament: the standing, the round's boards, and its own place.
import { KnownRoom } from "./known-room.js";

export class KnownTournament {
  types = { entered: "entered", changed: ["tournament", "boards"], left: "left_tournament", leave: "leave_tournament" };
  /** @type {Standing | null} */
  standing = null;
  /** @type {{token: string, player: number | null, host: boolean} | null} */
  ticket = null;
  /** This player's room in each round. @type {OwnRoom[]} */
  rooms = [];
  /** The round's rooms, each as a spectator would know it. @type {Map<string, KnownRoom>} */
  boards = new Map();
  /** False from a return until the boards have come again. */
  hasFreshBoards = false;
  wantsBoards = true;

  /** @param {EnteredFrame | TournamentFrame | BoardsFrame} frame */
  receive(frame) {
    if (frame.type === "boards") {
      for (const state of frame.boards) {
        const known = this.boards.get(state.room) ?? new KnownRoom();
        known.receive({ type: "state", state, now: frame.now });
        this.boards.set(state.room, known);
      }
      this.hasFreshBoards = true;
      return;
    }
    if (frame.tournament.round !== this.standing?.round) this.boards.clear();
    this.standing = frame.tournament;
    if (frame.type === "entered") {
      this.ticket = frame.token ? { token: frame.token, player: frame.player, host: frame.host } : null;
      [this.rooms, this.hasFreshBoards] = [frame.rooms, false];
    }
    const [{ pairing, ticket }, { round }] = [this, frame.tournament];
    if (pairing && !this.rooms.some(({ room }) => room === pairing.room))
      this.rooms.push({ room: pairing.room, round, mark: pairing.players[0] === ticket?.player ? "X" : "O" });
  }

  /** @returns {"host" | "player" | "watcher"} */
  get role() {
    return this.ticket ? (this.ticket.host ? "host" : "player") : "watcher";
  }

  /** This player's row. */
  get me() {
    return this.standing?.players.find(({ player }) => player === this.ticket?.player);
  }

  /** This player's pairing in the last round. */
  get pairing() {
    const player = this.ticket?.player;
    return player ? this.standing?.pairings.find(({ players }) => players.includes(player)) : undefined;
  }

  /**
   * The request that gets this tab in again. A player's phone is spared the other boards.
   * @param {{token: string, host?: boolean} | null} [ticket] @returns {Ask}
   */
  requestToReturn(tournament = this.standing?.code, ticket = this.ticket) {
    const boards = this.wantsBoards && (!ticket || Boolean(ticket.host));
    return ticket
      ? { type: "enter_tournament", tournament, token: ticket.token, boards }
      : { type: "watch_tournament", tournament, boards };
  }
}
