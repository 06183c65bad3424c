// Several nodes on one Redis, with the two players of each room on different ones.
import { closeGames, openGame, playMoves } from "../lib/game.js";
import { inParallel, repeatFor } from "../lib/loops.js";
import { playPaced } from "../lib/paced.js";
import { measure, total } from "../lib/usage.js";

const ROOMS = 200;

export async function run(server, { nodes }) {
  const addresses = [server.address, ...(await inParallel(nodes - 1, 1, () => server.addNode()))];
  const open = (index) => openGame({ ...server, address: addresses[index % nodes] }, addresses[(index + 1) % nodes]);

  async function costs(play) {
    const rounds = await repeatFor(8, async () => {
      const games = await inParallel(ROOMS, 25, open);
      const before = server.redisUsage().cpuSeconds;
      const cost = await play(games);
      const redisSeconds = server.redisUsage().cpuSeconds - before;
      await closeGames(games);
      return { ...cost, redisSeconds };
    });
    const perMove = (key) => (total(rounds, key) * 1e6) / (rounds.length * ROOMS * 9);
    return [perMove("cpuSeconds"), perMove("redisSeconds")];
  }

  const [cpuUsPerMove, redisUsPerMove] = await costs((games) =>
    measure(server, () => Promise.all(games.map((game) => playMoves(game)))),
  );
  const [pacedCpuUsPerMove, pacedRedisUsPerMove] = await costs((games) => playPaced(server, games));
  return { cpuUsPerMove, redisUsPerMove, pacedCpuUsPerMove, pacedRedisUsPerMove };
}
