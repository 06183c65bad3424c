// A double tap is one action. Its second half must not land on the same control, nor on whatever the first has put
// under the finger. Only a control marked `data-repeats`, such as Undo, takes both.

const DOUBLE_TAP = { ms: 550, px: 24 };

export function ignoreDoubleTaps() {
  let last = { x: NaN, y: NaN, at: 0, control: /** @type {Element | null} */ (null) };
  // Safari's clicks do not say that they came from a finger.
  let byFinger = false;
  /** @param {MouseEvent} event */
  const check = (event) => {
    const control = /** @type {Element} */ (event.target).closest("button, a");
    if (event.detail === 0 || !control) return;
    const near = Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP.px;
    const again = byFinger ? event.timeStamp - last.at < DOUBLE_TAP.ms : event.detail > 1;
    if (near && again && !(control === last.control && control.hasAttribute("data-repeats"))) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { x: event.x, y: event.y, at: event.timeStamp, control };
    }
  };
  addEventListener(
    "pointerdown",
    ({ pointerType }) => {
      byFinger = pointerType !== "mouse";
    },
    { capture: true },
  );
  addEventListener("click", check, { capture: true });
}
