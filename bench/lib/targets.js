// Every target: how to start it, how to tell that it is ready, and its family, which names the adapter that talks to it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const NOUGHTS = process.env.NOUGHTS || "noughts";

const COLYSEUS = fileURLToPath(new URL("../servers/colyseus.js", import.meta.url));

const colyseus = (redis) => ({
  family: "colyseus",
  health: "/__healthcheck",
  redis,
  needs: redis ? ["redis-server"] : [],
  command: ({ host, port, redisUrl }) => [process.execPath, COLYSEUS, host, port, ...(redis ? [redisUrl] : [])],
});

const noughts = (redis) => ({
  family: "noughts",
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
  "colyseus-memory": colyseus(false),
  "colyseus-redis": colyseus(true),
};

/** The Colyseus to which each noughts is compared. */
export const RIVALS = { "noughts-embedded": "colyseus-memory", "noughts-redis": "colyseus-redis" };

/** Where `program` is, or "" if it cannot be found. */
export const pathOf = (program) =>
  String(spawnSync("sh", ["-c", 'path=$(command -v "$1") && test -x "$path" && printf %s "$path"', "sh", program]).stdout);

/** The first program that `target` needs and that cannot be found, if any. */
export const missingProgram = ({ needs }) => needs.find((program) => !pathOf(program));
