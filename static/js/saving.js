// Sends forms marked `data-instant` without leaving the page, then shows the result in place.

import { DOUBLE_TAP_MS } from "./double-tap.js";
import { announceToast, reportFailure } from "./messages.js";
import { ask } from "./server.js";
import { fetchMain, inTurn, main, showMain } from "./updating.js";

let waiting = 0;
let leavingFor = null;

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-instant]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;

  const ownAction = event.submitter?.getAttribute("formaction");
  const sending = {
    form,
    action: ownAction ?? form.action,
    fields: new FormData(form, event.submitter),
    givesStars: form.matches(".rating") && !ownAction,
    // The page holds still: one sees one's stars light up, and a second Enter finds the form busy.
    pause: new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS)),
  };
  form.ariaBusy = "true";
  waiting += 1;
  inTurn(() => send(sending)).finally(async () => {
    await sending.pause;
    waiting -= 1;
    if (leavingFor && !waiting) location.assign(leavingFor);
  });
});

// The back button may bring a page from before the visitor's last ratings.
window.addEventListener("pageshow", (event) => {
  if (event.persisted && main.dataset.address) location.reload();
});

async function send({ form, action, fields, givesStars, pause }) {
  if (!form.closest("#toast")) fields.set("next", main.dataset.address);
  let address;
  try {
    const options = { method: "POST", body: fields, headers: { Accept: "application/json" } };
    address = (await (await ask(action, options)).json()).location;
  } catch (error) {
    await pause;
    form.reset();
    form.ariaBusy = null;
    reportFailure(`Not saved. ${error.message}`);
    return;
  }
  if (givesStars) showAsSaved(form, fields.get("stars"));
  if (new URL(address, location).pathname !== location.pathname) leavingFor ??= address;
  if (leavingFor) return;

  try {
    const [page] = await Promise.all([fetchMain(address), pause]);
    show(page, form, givesStars ? form.closest("[data-steady]") : null);
  } catch {
    form.ariaBusy = null;
    reportFailure("That was saved, but the page couldn’t be updated. Reload it to go on.");
  }
}

function showAsSaved(form, stars) {
  for (const radio of form.elements.stars) radio.defaultChecked = radio.value === stars;
  form.reset();
}

function show(page, form, steadyList) {
  form.ariaBusy = null;
  const arrivals = showMain(page, steadyList);
  history.replaceState(null, "", main.dataset.address);
  announceToast();
  keepFocus(form, arrivals);
  form.dispatchEvent(new Event("saved", { bubbles: true }));
}

/** If what had the focus is gone, it goes to the form's stars, or to the film that took its place. */
function keepFocus(form, arrivals) {
  const focused = document.activeElement;
  if (focused !== document.body && focused.checkVisibility()) return;
  const stars = form.isConnected && form.querySelector(":checked");
  const heir = stars || arrivals.find((film) => film.hasAttribute("tabindex")) || main;
  heir.focus({ preventScroll: true });
}
