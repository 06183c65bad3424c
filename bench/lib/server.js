// One running target: its server, its Redis if it has one, and a temporary folder for their data.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Child } from "./child.js";
import { startRelay } from "./distance.js";
import { freePort, HOST, isFreePort } from "./ports.js";
import { usageOf } from "./usage.js";

/** The HTTP status of `url`, or null if none came within a second. */
async function statusOf(url) {
  try {
    const response = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(1000) });
    await response.arrayBuffer();
    return response.status;
  } catch {
    return null;
  }
}

/**
 * Starts `target` afresh, gives it to `task`, and cleans up whatever happens.
 * `launcher(dir)` gives words to put before the server's command, and `redisLauncher()` before Redis's;
 * `redisMs` is the round trip to Redis; `limits` leaves the server's default limits on.
 */
export async function withServer(target, task, setup = {}) {
  const { launcher = () => [], redisLauncher = () => [], redisMs = 0, logToFile = false, limits = false } = setup;
  const adapter = await import(`../adapters/${target.family}.js`);
  const dir = mkdtempSync(join(tmpdir(), "noughts-bench-"));
  const removeDir = () => rmSync(dir, { recursive: true, force: true });
  const port = await freePort();
  const address = `${HOST}:${port}`;
  const children = [];
  let redisPort;
  let redisUrl;
  let redis;
  let relay;
  let main;
  const health = (at = port) => statusOf(`http://${HOST}:${at}${target.health}`);

  async function startRedis() {
    redisPort = await freePort();
    redis = new Child([
      ...redisLauncher(), "redis-server", "--bind", HOST, "--port", String(redisPort), "--dir", dir,
      "--appendonly", "yes", "--appendfsync", "always",
    ]);
    children.push(redis);
    await redis.waitUntil(() => /ready to accept connections/i.test(redis.output));
    if (redisMs) relay = await startRelay(redisPort, redisMs);
    redisUrl = `redis://${HOST}:${relay?.port ?? redisPort}`;
  }

  async function start(at) {
    const command = [...launcher(dir), ...target.command({ host: HOST, port: String(at), dir, redisUrl, limits })];
    const child = new Child(command, logToFile && join(dir, `${at}.log`));
    children.push(child);
    await child.waitUntil(async () => (await health(at)) === 200);
    return child;
  }

  async function addNode() {
    const at = await freePort();
    await start(at);
    return `${HOST}:${at}`;
  }

  /** Gives the ms from the new start until the server was ready. */
  async function restart(signal, meanwhile) {
    await main.end(signal);
    if (!(await isFreePort(port))) {
      throw new Error(`the port outlived ${signal}: the command must be the server itself, not a wrapper`);
    }
    await meanwhile?.();
    const startedAt = performance.now();
    main = await start(port);
    return performance.now() - startedAt;
  }

  const askRedis = (...words) => String(execFileSync("redis-cli", ["-h", HOST, "-p", String(redisPort), ...words]));
  const redisUsage = () => usageOf([redis?.pid]);
  const usage = () => usageOf(children.filter(({ ended }) => !ended).map(({ pid }) => pid));

  process.on("exit", removeDir);
  try {
    if (target.redis) await startRedis();
    main = await start(port);
    const store = redisUrl ?? dir;
    return await task({
      adapter, address, dir, store, usage, redisUsage, restart, addNode, health, askRedis,
      family: target.family,
      pid: () => main.pid,
      log: () => main.output,
      redisRoundTripMs: relay?.roundTripMs,
    });
  } finally {
    for (const child of children.reverse()) await child.stop();
    await relay?.stop();
    process.off("exit", removeDir);
    removeDir();
  }
}
