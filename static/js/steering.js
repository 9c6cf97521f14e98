// Steers the picks without leaving the page. Each change is a step in the browser's history.

import { announce, reportFailure } from "./messages.js";
import { fetchMain, inTurn, main, showMain } from "./updating.js";

const form = document.getElementById("steering");
const fold = form.closest("details");
const opener = fold.querySelector("summary");
let latest = 0;

// Reload and Back keep the films, even once a new week has begun. The page's full address is kept
// out of the address bar, so that a bookmark brings each week's.
const { week } = main.querySelector(".picks").dataset;
const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
if (isReturn && history.state && history.state.week !== week) location.replace(history.state.address);
else history.replaceState({ week, address: main.dataset.address }, "");

form.addEventListener("change", ({ target }) => {
  // A genre or a mood can't be both wanted and left out.
  for (const box of form.querySelectorAll(":checked[type=checkbox]")) {
    if (box !== target && box.type === target.type && box.value === target.value) box.checked = false;
  }
  if (form.checkValidity()) steerByForm();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!(await steerByForm())) return;
  fold.open = false;
  opener.focus();
});

fold.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  fold.open = false;
  opener.focus();
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-steer]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const turnsThePage = link.matches(".onward *");
  if (!(await steer(link.href))) return;
  const heir = (turnsThePage && main.querySelector(".pick")) || opener;
  heir.focus({ preventScroll: true });
  opener.scrollIntoView({ block: "nearest" });
});

window.addEventListener("popstate", ({ state }) => {
  if (!location.hash) steer(state?.address ?? location.href, { remember: false });
});

function steerByForm() {
  const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
  return steer(address, { fromForm: true });
}

/** Resolves to whether the page now shows that address: a later change or a refusal prevents it. */
function steer(address, { fromForm = false, remember = true } = {}) {
  const turn = ++latest;
  return inTurn(async () => {
    if (turn !== latest) return false;
    const page = await fetchMain(address).catch((error) => reportFailure(error.message));
    if (!page || turn !== latest) return false;
    const isNew = page.dataset.address !== main.dataset.address;
    showMain(page);
    if (!fromForm) form.reset();
    history[remember && isNew ? "pushState" : "replaceState"](null, "", main.dataset.address);
    announceFilms();
    return true;
  });
}

function announceFilms() {
  const titles = [...main.querySelectorAll(".pick")].map((pick) => pick.ariaLabel).join(", ");
  const why = main.querySelector(".few-left h2")?.textContent.trim() ?? "Now showing";
  announce(titles ? `${why}: ${titles}` : why);
}
