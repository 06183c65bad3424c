// One round of a tournament, all behind one address and under the default limits: the wait to be seated, and the traffic.
import { Entrant } from "../lib/entrant.js";
import { CONNECTING } from "../lib/game.js";
import { Link } from "../lib/link.js";
import { inParallel, waitFor } from "../lib/loops.js";
import { total } from "../lib/usage.js";

const WALL_WITHIN_SECONDS = 5;

export const setup = { logToFile: true, limits: true };

/** Gives a function that reads Redis's running totals, less what the readings themselves add. */
function storeCounter(server) {
  let readings = 0;
  return () => {
    const text = server.askRedis("info", "stats");
    const stat = (name) => Number(text.match(new RegExp(`^total_${name}_processed:(\\d+)`, "m"))[1]) - readings;
    // Redis writes once for each batch of commands that it answers. Its commands include those that scripts run.
    const counts = { storeRoundTrips: stat("writes"), storeCommands: stat("commands") };
    readings += 1;
    return counts;
  };
}

function checkPoints(entrants) {
  for (const { player, points, standings } of entrants) {
    const shown = standings.state.players.find((each) => each.player === player).points;
    if (shown !== points) throw new Error(`player ${player} scored ${points}, and the standings say ${shown}`);
  }
  const { players, pairings } = entrants[0].standings.state;
  const points = total(players, "points");
  // With an odd number of players, the bot's points are in no standings.
  if (entrants.length % 2 === 0 && points !== total(pairings, "games")) {
    throw new Error(`${total(pairings, "games")} games gave ${points} points`);
  }
  return points;
}

async function checkBoards(boards, tables) {
  const over = () => [...boards.values()].filter(({ game, result }) => game === 2 && result).length;
  await waitFor(WALL_WITHIN_SECONDS, () => over() === tables);
  if (over() !== tables) throw new Error(`the host saw ${over()} of ${tables} boards end`);
}

export async function run(server, { players }) {
  const sent = { frames: 0, frameKiB: 0 };
  function receive(_, bytes) {
    sent.frames += 1;
    sent.frameKiB += bytes / 1024;
  }
  const readStore = storeCounter(server);
  const read = () => ({ ...readStore(), ...sent, cpuMs: server.usage().cpuSeconds * 1000 });
  const entrants = Array.from({ length: players }, () => new Entrant(server.address, receive));
  const allSee = (test) => Promise.all(entrants.map(({ standings }) => standings.until(test)));

  async function stage(task) {
    const before = read();
    const startedAt = performance.now();
    await task();
    const ms = performance.now() - startedAt;
    const used = Object.entries(read()).map(([name, count]) => [name, count - before[name]]);
    const sharedBy = (count) => Object.fromEntries(used.map(([name, amount]) => [name, amount / count]));
    return { ms, ...sharedBy(1), perPlayer: sharedBy(players) };
  }

  const [host, boards] = [new Link(server.address), new Map()];
  host.onFrame = (frame, bytes) => {
    receive(frame, bytes);
    for (const board of frame.boards ?? []) boards.set(board.room, board);
  };
  const { code } = (await host.demand({ type: "create_tournament", boards: true })).tournament;

  const entering = await stage(async () => {
    await inParallel(players, CONNECTING, (index) => entrants[index].enter(code, `Player ${index + 1}`));
    await allSee((standings) => standings.players.length === players);
  });
  const seating = await stage(() =>
    Promise.all([host.demand({ type: "start_round", round: 1 }), ...entrants.map((each) => each.sit())]),
  );
  const playing = await stage(async () => {
    await Promise.all(entrants.map((each) => each.playBothGames()));
    await allSee(({ status }) => status === "between");
  });
  await checkBoards(boards, Math.ceil(players / 2));
  return { redisRoundTripMs: server.redisRoundTripMs, points: checkPoints(entrants), entering, seating, playing };
}
