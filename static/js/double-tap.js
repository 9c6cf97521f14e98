// The second tap of a double tap does nothing, whatever has come under the finger by then.

export const DOUBLE_TAP_MS = 400;
// How far apart the two taps may land.
const WOBBLE_PX = 16;

let lastTap = null;
let sendingTap = null;
let isSecond = false;

document.addEventListener("submit", () => (sendingTap = lastTap));
document.addEventListener("keydown", () => (lastTap = null), true);

document.addEventListener("pointerdown", (tap) => {
  isSecond =
    sendingTap !== null &&
    tap.timeStamp - sendingTap.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(tap.clientX - sendingTap.clientX, tap.clientY - sendingTap.clientY) < WOBBLE_PX;
  if (isSecond) tap.stopPropagation();
  else lastTap = tap;
}, true);

document.addEventListener("click", (click) => {
  if (!isSecond || !click.detail) return; // a click from the keyboard has no detail
  click.preventDefault();
  click.stopPropagation();
}, true);
