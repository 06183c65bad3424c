// Many rooms on one node, with 1,000 moves/s going on. Run at 900 rooms and at 9,000.
import { closeGames, openGames } from "../lib/game.js";
import { pacedRound, playPaced, summariseRounds } from "../lib/paced.js";

const MOVES = 27_000;

export async function run(server, { rooms }) {
  await pacedRound(server, 20);
  const base = server.usage().rssBytes;
  const each = Math.min(9, MOVES / rooms);
  const rounds = [];
  let loaded;
  while (rounds.length * rooms * each < MOVES * 0.9) {
    const games = await openGames(server, rooms);
    rounds.push(await playPaced(server, games, each));
    loaded ??= server.usage().rssBytes;
    if (games.flat().some(({ view }) => view.failed)) throw new Error("a player was disconnected");
    await closeGames(games);
  }
  return { ...summariseRounds(rounds), rssKiBPerRoom: (loaded - base) / 1024 / rooms };
}
