// Pings a quiet socket. A browser hides its own pings, so nothing else shows that a node is paused or the network gone.

// A ping's answer is late after `late` ms, and counts as lost after as long again.
const PATIENT = { quiet: 2500, late: 1500 };
const ON_THE_CLOCK = { quiet: 1000, late: 1000 };
const SILENT_FOR_GOOD_MS = 15_000;

export class Pinger {
  roundTrip = 0;
  #timer = 0;
  #onSilence;

  /** @param {(event: "struggles" | "dropped") => void} onSilence */
  constructor(onSilence) {
    this.#onSilence = onSilence;
  }

  /** Starts the wait anew, at each frame. @param {import("./socket.js").Socket} socket @param {boolean} onTheClock */
  restart(socket, onTheClock, atOnce = false) {
    const { quiet, late } = onTheClock ? ON_THE_CLOCK : PATIENT;
    this.#after(atOnce ? 0 : quiet, () => {
      const [sentAt, wait] = [performance.now(), late + 2 * this.roundTrip];
      const measure = () => {
        // One slow answer must not hide the next fault.
        this.roundTrip = Math.min(performance.now() - sentAt, this.roundTrip + 500);
      };
      socket.ask({ type: "ping" }, SILENT_FOR_GOOD_MS).then(measure, () => {});
      this.#after(wait, () => {
        this.#after(wait, () => this.#onSilence("dropped"));
        this.#onSilence("struggles");
      });
    });
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    this.stop();
    this.#timer = setTimeout(action, ms);
  }
}
