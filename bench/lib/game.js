// Plays games through an adapter. An adapter exports create and join, each giving a seat:
// { view, ticket, move(cell), leave() }.
import { inParallel } from "./loops.js";

export const DRAW = ["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"];

/** How many games connect at the same time. */
export const CONNECTING = 25;

/** Connects two players to a new room; a game is the pair of seats `[x, o]`. */
export async function openGame({ adapter, address }) {
  const x = await adapter.create(address);
  await x.view.until(() => true);
  const o = await adapter.join(address, x.ticket);
  await Promise.all([x, o].map(({ view }) => view.until(({ status }) => status === "playing")));
  return [x, o];
}

export const closeGame = (game) => Promise.all(game.map((seat) => seat.leave()));

export const openGames = (server, count) => inParallel(count, CONNECTING, () => openGame(server));

export const closeGames = (games) => inParallel(games.length, CONNECTING, (index) => closeGame(games[index]));

/** Plays move `index` of the draw and waits for both players; gives the ms until the opponent saw it. */
export async function playMove(game, index) {
  const mover = game[index % 2];
  const opponent = game[1 - (index % 2)];
  const expected = index === DRAW.length - 1 ? "finished" : "playing";
  const seen = ({ status, moves }) => moves[index] === DRAW[index] && status === expected;
  const sentAt = performance.now();
  mover.move(DRAW[index]);
  const [seenAt] = await Promise.all([opponent.view.until(seen), mover.view.until(seen)]);
  return seenAt - sentAt;
}

export async function playMoves(game, count = DRAW.length) {
  for (let index = 0; index < count; index += 1) await playMove(game, index);
}
