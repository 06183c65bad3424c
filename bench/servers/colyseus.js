// Tic-tac-toe on Colyseus. Usage: colyseus.js HOST PORT [immediate]
import { Room, Server } from "@colyseus/core";
import * as schemas from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { isFree, resultOf, turnOf } from "./rules.js";

const [host, port, mode] = process.argv.slice(2);
const immediate = mode === "immediate";
const RECONNECT_SECONDS = 60;

// Colyseus 0.18 describes fields with the `t` builders, and 0.17 with plain values.
const plain = { string: () => "string", boolean: () => "boolean", array: (of) => [of], map: (of) => ({ map: of }) };
const { schema, t = plain } = schemas;

const Player = schema({ name: t.string(), mark: t.string(), connected: t.boolean() }, "Player");
const State = schema(
  { status: t.string(), turn: t.string(), result: t.string(), moves: t.array("string"), players: t.map(Player) },
  "State",
);

class TicTacToe extends Room {
  maxClients = 2;

  onCreate() {
    this.state = new State({ status: "waiting", turn: "X", result: "" });
    // Slowed rather than switched off: with no patch timer, a room runs a 60 Hz clock instead.
    if (immediate) this.patchRate = 1000;
    this.onMessage("move", (client, cell) => this.move(client, cell));
  }

  onJoin(client, { name }) {
    const { players } = this.state;
    const mark = players.size === 0 ? "X" : "O";
    players.set(client.sessionId, new Player({ name: String(name), mark, connected: true }));
    if (players.size === 2) {
      this.state.status = "playing";
      this.lock();
    }
    this.publish();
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
    this.publish();
  }

  setConnected(client, connected) {
    this.state.players.get(client.sessionId).connected = connected;
    this.publish();
  }

  publish() {
    if (immediate) this.broadcastPatch();
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("tic-tac-toe", TicTacToe);
await server.listen(Number(port), host);
