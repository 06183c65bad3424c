// A Colyseus room of tic-tac-toe, kept in memory.
import { Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { isFree, resultOf, turnOf } from "./rules.js";

const RECONNECT_SECONDS = 60;
export const WAITING = { status: "waiting", turn: "X", result: "", offer: "" };

const Player = schema({ name: t.string(), mark: t.string(), connected: t.boolean() }, "Player");
const State = schema(
  {
    status: t.string(), turn: t.string(), result: t.string(), offer: t.string(),
    moves: t.array("string"), players: t.map(Player),
  },
  "State",
);

/** Each rule only reads the state, and gives an edit: a function that makes the change. A refusal gives none. */
export class TicTacToe extends Room {
  maxClients = 2;

  onCreate() {
    this.state = new State(WAITING);
    // Each change is sent at once. The timer is slowed and not switched off: without it, a room runs a 60 Hz clock.
    this.patchRate = 1000;
    this.onMessage("move", (client, cell) => this.change(() => this.move(client, cell)));
    this.onMessage("rematch", (client) => this.change(() => this.rematch(client)));
  }

  onJoin(client, { name }) {
    if (this.clients.length === 2) this.lock();
    return this.change(() => this.seat(client, String(name)));
  }

  onDrop(client) {
    this.allowReconnection(client, RECONNECT_SECONDS);
    return this.change(() => this.setConnected(client, false));
  }

  onReconnect(client) {
    return this.change(() => this.setConnected(client, true));
  }

  onLeave(client) {
    return this.change(() => this.setConnected(client, false));
  }

  change(rule) {
    const edit = rule();
    if (edit) this.tell(edit);
  }

  tell(edit) {
    edit(this.state, (fields) => new Player(fields));
    this.broadcastPatch();
  }

  seat({ sessionId }, name) {
    const mark = this.state.players.size === 0 ? "X" : "O";
    return (state, newPlayer) => {
      state.players.set(sessionId, newPlayer({ name, mark, connected: true }));
      if (mark === "O") state.status = "playing";
    };
  }

  setConnected({ sessionId }, connected) {
    if (this.state.players.get(sessionId).connected === connected) return null;
    return ({ players }) => (players.get(sessionId).connected = connected);
  }

  move(client, cell) {
    const { status, turn, players } = this.state;
    const moves = this.state.moves.toArray();
    if (status !== "playing") return refuse(client, "not_playing");
    if (turn !== players.get(client.sessionId).mark) return refuse(client, "not_your_turn");
    if (!isFree(moves, cell)) return refuse(client, "bad_cell");
    moves.push(cell);
    const result = resultOf(moves);
    return (state) => {
      state.moves.push(cell);
      state.turn = turnOf(moves);
      if (result) Object.assign(state, { result, status: "finished" });
    };
  }

  rematch(client) {
    const { status, offer, players } = this.state;
    const { mark } = players.get(client.sessionId);
    if (status !== "finished") return refuse(client, "not_finished");
    if (offer === "" || offer === mark) return (state) => (state.offer = mark);
    return (state) => {
      for (const player of state.players.values()) player.mark = player.mark === "X" ? "O" : "X";
      state.moves.length = 0;
      Object.assign(state, { ...WAITING, status: "playing" });
    };
  }
}

function refuse(client, code) {
  client.send("refused", code);
  return null;
}
