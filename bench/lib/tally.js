// What became of a load's requests.
import { waitFor } from "./loops.js";
import { median } from "./medians.js";

export class Tally {
  /** Each refusal's `code`, when it came (`at`), and the `ms` that it took. */
  refused = [];
  #served = [];
  #waiting = new Set();

  /** Starts the clock on `reply`, a promise of a frame. */
  async track(reply) {
    const request = { sentAt: performance.now() };
    this.#waiting.add(request);
    const { type, code } = await reply;
    const at = performance.now();
    this.#waiting.delete(request);
    if (type === "error") this.refused.push({ code, at, ms: at - request.sentAt });
    else this.#served.push(at - request.sentAt);
  }

  /** Waits up to `seconds` for what is unanswered. What still is then counts in `worstMs` with its wait so far. */
  async report(seconds) {
    await waitFor(seconds, () => this.#waiting.size === 0);
    const [oldest] = this.#waiting;
    const refusals = {};
    for (const { code } of this.refused) refusals[code] = (refusals[code] ?? 0) + 1;
    return {
      served: this.#served.length,
      unanswered: this.#waiting.size,
      refusals,
      p50Ms: median(this.#served) ?? null,
      worstMs: this.#served.reduce((a, b) => Math.max(a, b), oldest ? performance.now() - oldest.sentAt : 0),
    };
  }
}
