// Every target: how to start it, how to tell that it is ready, and which adapter talks to it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const NOUGHTS = process.env.NOUGHTS || "noughts";

const CURRENT = new URL("../", import.meta.url);
const PREVIOUS = new URL("../../colyseus-0.17/", import.meta.url);

const colyseus = (root) => ({
  family: "colyseus",
  adapter: new URL("adapters/colyseus.js", root),
  health: "/__healthcheck",
  needs: [],
  command: ({ host, port }) => [process.execPath, fileURLToPath(new URL("servers/colyseus.js", root)), host, port],
});

const noughts = (redis) => ({
  family: "noughts",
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
  colyseus: colyseus(CURRENT),
  "colyseus-0.17": colyseus(PREVIOUS),
};

/** Where `program` is, or "" if it cannot be found. */
export const pathOf = (program) =>
  String(spawnSync("sh", ["-c", 'path=$(command -v "$1") && test -x "$path" && printf %s "$path"', "sh", program]).stdout);

/** The first program that `target` needs and that cannot be found, if any. */
export const missingProgram = ({ needs }) => needs.find((program) => !pathOf(program));
