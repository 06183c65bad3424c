// Clients on a thread of their own, so that their work and the driver's do not hold each other up.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

const REPLY_TIMEOUT_MS = 120_000;

/** Starts `file` of this folder, which posts a `greeting` when it is ready and then answers each message with one. */
export async function startThread(file, workerData) {
  const worker = new Worker(new URL(file, import.meta.url), { workerData });
  const failed = new Promise((_, reject) => worker.once("error", reject));
  async function reply() {
    const [message] = await Promise.race([failed, once(worker, "message", { signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) })]);
    return message;
  }
  function ask(message = null) {
    worker.postMessage(message);
    return reply();
  }
  return { greeting: await reply(), ask, stop: () => worker.terminate() };
}
