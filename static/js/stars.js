// Tap a star, or slide across and let go, to save. The keyboard is left to the radio buttons:
// arrows only choose, and Enter saves.

// A smaller move is a tap, or the start of a scroll.
const SLIDE_PX = 6;
// Letting go this far above or below the stars calls it off.
const ESCAPE_PX = 60;

document.addEventListener("pointerdown", (down) => {
  const stars = down.target.closest(".stars");
  if (!stars || down.button !== 0 || !down.isPrimary) return;
  const form = stars.closest("form");
  if (form.ariaBusy) return;

  const gesture = new AbortController();
  const on = (type, listener) => stars.addEventListener(type, listener, { signal: gesture.signal });
  const finish = () => {
    gesture.abort();
    form.classList.remove("sliding");
  };
  stars.setPointerCapture(down.pointerId);

  on("pointermove", (move) => {
    if (Math.abs(move.clientX - down.clientX) > SLIDE_PX) form.classList.add("sliding");
    if (form.matches(".sliding")) radioAt(stars, move.clientX).checked = true;
  });
  on("pointercancel", () => {
    finish();
    form.reset();
  });
  on("pointerup", (up) => {
    finish();
    const radio = radioAt(stars, up.clientX);
    if (Math.abs(up.clientY - down.clientY) > ESCAPE_PX) {
      form.reset();
      return;
    }
    radio.checked = true;
    form.requestSubmit();
  });
});

// After a tap the browser clicks whichever radio button it guesses was meant. The tap has decided.
document.addEventListener("click", (event) => {
  if (event.target.closest("[aria-busy] .stars")) event.preventDefault();
});

function radioAt(stars, x) {
  const radios = [...stars.querySelectorAll("input")];
  return radios.find((radio) => x < radio.getBoundingClientRect().right) ?? radios.at(-1);
}
