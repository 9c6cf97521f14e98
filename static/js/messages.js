// Telling the visitor what happened: in the toast, and to a screen reader.

const toast = document.getElementById("toast");
const announcer = document.getElementById("announcer");

const TOAST_MS = 8000; // long enough to read it and reach Undo
const FADE_MS = 300;
let fading;

export function announce(text) {
  announcer.replaceChildren(text);
}

export function announceToast() {
  announce(toast.querySelector("p").textContent);
  fadeLater();
}

/** It stays until it is closed. */
export function reportFailure(text) {
  toast.querySelector("p").textContent = text;
  for (const form of toast.querySelectorAll("form")) form.remove();
  clearTimeout(fading);
  toast.classList.add("failed");
  toast.hidden = false;
  announce(text);
}

function fadeLater() {
  clearTimeout(fading);
  fading = setTimeout(fade, TOAST_MS);
}

/** No toast goes from under a pointer or the keyboard. */
function fade() {
  // After a tap, a touch screen goes on reporting a hover.
  const pointedAt = matchMedia("(hover: hover)").matches && toast.matches(":hover");
  if (pointedAt || toast.querySelector(":focus-visible, .sliding, [aria-busy]")) {
    fadeLater();
    return;
  }
  toast.animate({ opacity: 0 }, FADE_MS);
  fading = setTimeout(() => (toast.hidden = true), FADE_MS);
}

if (!toast.hidden) fadeLater();

toast.addEventListener("click", (event) => {
  if (!event.target.matches(".close")) return;
  event.preventDefault();
  toast.hidden = true;
});
