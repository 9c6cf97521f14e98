// Shows results under the search box while the visitor types. They hold links and stars, so they
// are ordinary content that follows the box in the tab order, not a list of options.

import { announce } from "./messages.js";
import { patch } from "./patching.js";
import { ask } from "./server.js";
import { inUse } from "./updating.js";

// Saves a request for every letter of a quickly typed word.
const TYPING_PAUSE_MS = 120;

const form = document.querySelector("form.search");
const box = form?.elements.q;
const panel = document.getElementById("suggestions");
let timer;
let latest = 0;

if (form) {
  box.addEventListener("input", suggestSoon);
  box.addEventListener("click", suggestSoon);
  form.addEventListener("keydown", onKey);
  panel.addEventListener("keydown", onKey);
  panel.addEventListener("saved", refresh);
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      if (!form.contains(target) && !panel.contains(target)) close();
    });
  }
}

function suggestSoon() {
  clearTimeout(timer);
  if (box.value.trim()) timer = setTimeout(suggest, TYPING_PAUSE_MS);
  else close();
}

async function suggest() {
  const results = await fetchResults();
  if (!results) return;
  panel.replaceChildren(...results.childNodes);
  panel.hidden = false;
  announce(panel.querySelector("[data-summary]").textContent);
}

/** The results stand outside the part of the page that saving brings up to date. */
async function refresh() {
  if (panel.hidden) return;
  const results = await fetchResults();
  if (results) patch(panel, results, inUse);
}

/** A fresh copy of the panel, or null if it has been closed or asked again meanwhile. */
async function fetchResults() {
  const turn = ++latest;
  const results = panel.cloneNode();
  try {
    const response = await ask(`${form.dataset.suggestions}?${new URLSearchParams({ q: box.value })}`);
    results.innerHTML = await response.text();
  } catch (error) {
    results.innerHTML = "<p data-summary></p>";
    results.firstChild.append(error.message);
  }
  return turn === latest ? results : null;
}

function close() {
  clearTimeout(timer);
  latest += 1;
  panel.hidden = true;
}

function onKey(event) {
  if (panel.hidden) return;
  if (event.key === "Escape") {
    event.preventDefault();
    box.focus();
    close();
  }
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [box, ...panel.querySelectorAll("a:not([tabindex])")];
  if (step && stops.includes(event.target)) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  }
}
