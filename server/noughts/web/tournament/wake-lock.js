// Keeps the screen on, as a phone that sleeps is left out of the next round. Browsers allow it only on https.

let isWanted = false;
/** The lock, or the request for one. A refusal stays here until the page is next shown. @type {Promise<WakeLockSentinel | null> | undefined} */
let lock;

function release() {
  lock?.then((held) => held?.release());
  lock = undefined;
}

/** @param {boolean} wanted */
export function keepAwake(wanted) {
  isWanted = wanted;
  if (!wanted) release();
  else if (!document.hidden) lock ??= navigator.wakeLock?.request("screen").catch(() => null);
}

// The browser ends a lock when the page is hidden.
document.addEventListener("visibilitychange", () => {
  release();
  keepAwake(isWanted);
});
