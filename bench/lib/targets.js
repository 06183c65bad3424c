// Every target: how to start it, how to tell that it is ready, and which adapter talks to it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const NOUGHTS = process.env.NOUGHTS || "noughts";

const CURRENT = new URL("../", import.meta.url);
const PREVIOUS = new URL("../../colyseus-0.17/", import.meta.url);

const peer = (root, adapter, health, file, ...extra) => ({
  adapter: new URL(`adapters/${adapter}.js`, root),
  health,
  needs: [],
  command: ({ host, port }) => [
    process.execPath, fileURLToPath(new URL(`servers/${file}`, root)), host, port, ...extra,
  ],
});

const noughts = (redis) => ({
  adapter: new URL("adapters/noughts.js", CURRENT),
  health: "/healthz",
  redis,
  needs: redis ? [NOUGHTS, "redis-server"] : [NOUGHTS],
  command: ({ host, port, dir, redisUrl, limits }) => [
    NOUGHTS, "serve", "--host", host, "--port", port,
    ...(limits ? [] : ["--no-limits"]),
    ...(redis ? ["--redis", redisUrl] : ["--data", dir]),
  ],
});

export const targets = {
  "noughts-embedded": noughts(false),
  "noughts-redis": noughts(true),
  floor: peer(CURRENT, "noughts", "/healthz", "floor.js"),
  colyseus: peer(CURRENT, "colyseus", "/__healthcheck", "colyseus.js"),
  "colyseus-immediate": peer(CURRENT, "colyseus", "/__healthcheck", "colyseus.js", "immediate"),
  "colyseus-0.17": peer(PREVIOUS, "colyseus", "/__healthcheck", "colyseus.js"),
  "colyseus-0.17-immediate": peer(PREVIOUS, "colyseus", "/__healthcheck", "colyseus.js", "immediate"),
  boardgame: peer(CURRENT, "boardgame", "/games", "boardgame.js"),
};

/** Where `program` is, or "" if it cannot be found. */
export const pathOf = (program) =>
  String(spawnSync("sh", ["-c", 'path=$(command -v "$1") && test -x "$path" && printf %s "$path"', "sh", program]).stdout);

/** The first program that `target` needs and that cannot be found, if any. */
export const missingProgram = ({ needs }) => needs.find((program) => !pathOf(program));
