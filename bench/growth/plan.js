// Each growth scenario, with the targets and the sizes at which it runs.
export const BOTH = ["noughts-embedded", "noughts-redis"];
const FAR = { targets: ["noughts-redis"], sizes: [2, 20].map((redisMs) => ({ redisMs })) };
const TRICKS = { rounds: 201, leavers: 201, renames: 250, rematches: 250, coach: 2400, pings: 2400 };

export const plan = {
  spectators: { targets: BOTH, sizes: [{ spectators: 1000 }] },
  tournament: { targets: ["noughts-redis"], sizes: [20, 200].map((players) => ({ players, redisMs: 20 })) },
  home: FAR,
  crowd: FAR,
  seekers: FAR,
  overload: { targets: ["noughts-embedded"], sizes: [{}] },
  school: { targets: BOTH, sizes: [{ classes: 30, pupils: 30 }] },
  abuse: { targets: BOTH, sizes: Object.entries(TRICKS).map(([trick, sockets]) => ({ trick, sockets, seconds: 10 })) },
  erase: { targets: BOTH, sizes: [{ rooms: 100_000 }] },
  backup: { targets: BOTH, sizes: [{ rooms: 100_000 }] },
  restart: { targets: BOTH, sizes: [{ signal: "SIGTERM" }, { signal: "SIGKILL" }] },
};
