// Tic-tac-toe on Colyseus, in memory or stored in Redis. Usage: colyseus.js HOST PORT [REDIS_URL]
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { TicTacToe } from "./room.js";

const [host, port, redisUrl] = process.argv.slice(2);

// The Redis client is loaded only if it is used, so that it adds nothing to the memory of the other server.
const room = redisUrl ? await (await import("./stored-room.js")).storedIn(redisUrl) : TicTacToe;

// Colyseus by default pings all its sockets at once, every 3 s. Without that it never notices a silent drop.
const transport = new WebSocketTransport(process.env.COLYSEUS_NO_PINGS ? { pingInterval: 0 } : {});
const server = new Server({ transport, greet: false });
server.define("tic-tac-toe", room);
await server.listen(Number(port), host);
