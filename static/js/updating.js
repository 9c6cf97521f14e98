// Shows another state of this page in place.

import { patch } from "./patching.js";
import { ask } from "./server.js";

export const main = document.getElementById("content");

let queue = Promise.resolve();

/** One change at a time: each starts from the page as the one before has left it. */
export function inTurn(change) {
  const done = queue.then(change);
  queue = done.catch(reportError);
  return done;
}

/** Stars that a thumb is on, or that are being saved, must not change under it. */
export function inUse(element) {
  return element.matches(".sliding, [aria-busy]");
}

export async function fetchMain(address) {
  // A page comes as HTML all the same; a refusal comes as JSON, whose message can be shown.
  const response = await ask(address, { headers: { Accept: "application/json, text/html;q=0.9" } });
  return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("content");
}

/** A notice that came, went or gave way to another would move the page under a finger. */
function waitsForNextVisit(element, fresh) {
  return element.matches("[data-next-visit]") && element.dataset.nextVisit !== fresh.dataset.nextVisit;
}

/** Returns the films that arrived. */
export function showMain(page, spared = null) {
  const stays = (element, fresh) => element === spared || waitsForNextVisit(element, fresh) || inUse(element);
  const arrivals = patch(main, page, stays);
  for (const film of arrivals) film.animate({ opacity: [0, 1] }, { duration: 350, easing: "ease-out" });
  return arrivals;
}
