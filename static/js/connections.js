// A member's Connections page: notices when a code is approved, and follows a sync.

import { patch } from "./patching.js";
import { ask } from "./server.js";
import { fetchMain } from "./updating.js";

const POLL_MS = 2500;
const AFTER_TROUBLE_MS = 10_000;

// The answer to a form brings a message, which a poll must not take or reload away.
let isLeaving = false;
document.addEventListener("submit", () => (isLeaving = true));
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

for (const form of document.querySelectorAll("[data-check]")) setTimeout(check, POLL_MS, form);
setTimeout(followSyncs, POLL_MS);

/** It goes on in a hidden tab, as the code is entered in another. */
async function check(form) {
  if (isLeaving) return;
  const fields = new FormData(form);
  fields.delete("page_id"); // or each poll would be given the first one's answer
  const answer = await ask(form.action, { method: "POST", body: fields, headers: { Accept: "application/json" } })
    .then((response) => response.json())
    .catch((error) => ({ trouble: error.message }));
  if (isLeaving) return;
  if (answer.location) {
    location.replace(answer.location);
    return;
  }
  const line = form.querySelector(".trouble");
  if (line.textContent !== (answer.trouble ?? "")) line.textContent = answer.trouble;
  setTimeout(check, answer.trouble ? AFTER_TROUBLE_MS : POLL_MS, form);
}

async function followSyncs() {
  const busy = document.querySelectorAll(".sync[data-busy]");
  if (isLeaving || !busy.length) return;
  const address = busy[0].dataset.page; // this page may be the answer to a form
  // A failure needs no message: the next turn tries again.
  const page = document.hidden ? null : await fetchMain(address).catch(() => null);
  for (const sync of page ? busy : []) {
    const fresh = page.querySelector(`#${sync.id}`);
    if (fresh) patch(sync, fresh, () => false);
    else location.replace(address); // unlinked on another page
  }
  setTimeout(followSyncs, POLL_MS);
}
