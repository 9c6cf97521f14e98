// The movie night's page: copies its link, and keeps up with what the others do.

import { announce } from "./messages.js";
import { patch } from "./patching.js";
import { ask } from "./server.js";
import { fetchMain, inTurn, inUse } from "./updating.js";

// A full night behind one address stays far below the limit on requests.
const POLL_MS = 2500;
const COPIED_MS = 2000;

const night = document.getElementById("night");
const link = document.getElementById("night-link");
const copyButton = document.getElementById("copy-link");
const copyLabel = copyButton.textContent;

// Behind a proxy, only the browser knows the address that friends can reach.
link.value = location.origin + location.pathname;
link.addEventListener("focus", () => link.select());

copyButton.addEventListener("click", () => {
  link.select();
  // navigator.clipboard is missing over plain HTTP, which is how a household is served.
  copyButton.textContent = document.execCommand("copy") ? "Copied" : "Copy it from the box";
  copyButton.focus();
  announce(copyButton.textContent);
  setTimeout(() => (copyButton.textContent = copyLabel), COPIED_MS);
});

// Whoever had scrolled down the list would miss the winner.
new MutationObserver(() => {
  scrollTo(0, 0);
  announce(summary());
}).observe(night, { attributeFilter: ["data-closed"] });

setTimeout(poll, POLL_MS);

async function poll() {
  // A failure needs no message: the next turn tries again.
  if (!document.hidden) await catchUp().catch(() => {});
  setTimeout(poll, POLL_MS);
}

async function catchUp() {
  const { version } = await (await ask(night.dataset.versionAddress)).json();
  if (version === null) location.reload(); // ended, or this person was removed
  else if (version !== night.dataset.version) await inTurn(refresh);
}

/** Leaves the rest of the page alone, where an Undo may be on offer. */
async function refresh() {
  const before = summary();
  const fresh = (await fetchMain(location.pathname)).querySelector("#night");
  if (!fresh) return; // removed a moment ago
  for (const film of patch(night, fresh, inUse)) film.animate({ opacity: [0, 1] }, 350);
  if (summary() !== before) announce(summary());
}

function summary() {
  return document.getElementById("night-summary").textContent;
}
