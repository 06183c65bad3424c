// The Colyseus room that does noughts's work: each change is in Redis before anyone is told of it.
import { Redis } from "ioredis";
import { TicTacToe, WAITING } from "./room.js";

const KEPT_SECONDS = 86_400;

/** Connects to Redis, and gives the class of the rooms that are stored there. */
export async function storedIn(url) {
  // The writes of one turn of the event loop share a round trip, and so an fsync.
  const redis = new Redis(url, { enableAutoPipelining: true, lazyConnect: true });
  await redis.connect();

  /** A room is first stored with its creator's seat, so a game takes as many writes as on noughts. */
  return class StoredTicTacToe extends TicTacToe {
    /** An edit is made here first, as Colyseus may send its own `state` at any time. */
    #record = { ...WAITING, moves: [], players: new Map() };
    #lastChange = Promise.resolve();

    /** A room's changes are made one at a time, in the order in which they came. */
    change(rule) {
      this.#lastChange = this.#lastChange.then(() => this.#storeAndTell(rule()));
      return this.#lastChange;
    }

    async #storeAndTell(edit) {
      if (!edit) return;
      edit(this.#record, (fields) => fields);
      const json = JSON.stringify({ ...this.#record, players: [...this.#record.players] });
      await redis.set(`room:${this.roomId}`, json, "EX", KEPT_SECONDS);
      this.tell(edit);
    }
  };
}
