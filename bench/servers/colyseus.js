// Tic-tac-toe on Colyseus. Usage: colyseus.js HOST PORT
import { Room, Server } from "@colyseus/core";
import * as schemas from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { isFree, resultOf, turnOf } from "./rules.js";

const [host, port] = process.argv.slice(2);
const RECONNECT_SECONDS = 60;

// Colyseus 0.18 describes fields with the `t` builders, and 0.17 with plain values.
const plain = { string: () => "string", boolean: () => "boolean", array: (of) => [of], map: (of) => ({ map: of }) };
const { schema, t = plain } = schemas;

const Player = schema({ name: t.string(), mark: t.string(), connected: t.boolean() }, "Player");
const State = schema(
  {
    status: t.string(), turn: t.string(), result: t.string(), offer: t.string(),
    moves: t.array("string"), players: t.map(Player),
  },
  "State",
);

class TicTacToe extends Room {
  maxClients = 2;

  onCreate() {
    this.state = new State({ status: "waiting", turn: "X", result: "", offer: "" });
    // Each change is sent at once. The timer is slowed and not switched off: without it, a room runs a 60 Hz clock.
    this.patchRate = 1000;
    this.onMessage("move", (client, cell) => this.move(client, cell));
    this.onMessage("rematch", (client) => this.rematch(client));
  }

  onJoin(client, { name }) {
    const { players } = this.state;
    const mark = players.size === 0 ? "X" : "O";
    players.set(client.sessionId, new Player({ name: String(name), mark, connected: true }));
    if (players.size === 2) {
      this.state.status = "playing";
      this.lock();
    }
    this.broadcastPatch();
  }

  onDrop(client) {
    this.allowReconnection(client, RECONNECT_SECONDS);
    this.setConnected(client, false);
  }

  onReconnect(client) {
    this.setConnected(client, true);
  }

  onLeave(client) {
    this.setConnected(client, false);
  }

  move(client, cell) {
    const { state } = this;
    if (state.status !== "playing") return client.send("refused", "not_playing");
    if (state.turn !== state.players.get(client.sessionId).mark) return client.send("refused", "not_your_turn");
    if (!isFree(state.moves, cell)) return client.send("refused", "bad_cell");
    state.moves.push(cell);
    state.turn = turnOf(state.moves);
    const result = resultOf(state.moves);
    if (result) {
      state.result = result;
      state.status = "finished";
    }
    this.broadcastPatch();
  }

  rematch(client) {
    const { state } = this;
    const { mark } = state.players.get(client.sessionId);
    if (state.status !== "finished") return client.send("refused", "not_finished");
    if (state.offer === "" || state.offer === mark) {
      state.offer = mark;
    } else {
      for (const player of state.players.values()) player.mark = player.mark === "X" ? "O" : "X";
      state.moves.clear();
      Object.assign(state, { status: "playing", turn: "X", result: "", offer: "" });
    }
    this.broadcastPatch();
  }

  setConnected(client, connected) {
    this.state.players.get(client.sessionId).connected = connected;
    this.broadcastPatch();
  }
}

// By default it pings all its sockets at once, every 3 s. Without that it never notices a silent drop.
const transport = new WebSocketTransport(process.env.COLYSEUS_NO_PINGS ? { pingInterval: 0 } : {});
const server = new Server({ transport, greet: false });
server.define("tic-tac-toe", TicTacToe);
await server.listen(Number(port), host);
