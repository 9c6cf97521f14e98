// Follows the running job. When it ends, the page is reloaded, unless something would be lost.

const POLL_MS = 500;
const panel = document.querySelector("[data-job]");

// The answer to a form may hold a one-time password, or what was typed before a refusal.
let hasSomethingToLose = panel?.hasAttribute("data-answers-form");
for (const type of ["input", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    hasSomethingToLose ||= target.matches("input, select, textarea");
  });
}

async function follow() {
  let job;
  try {
    const response = await fetch(panel.dataset.job, { headers: { Accept: "application/json" } });
    job = await response.json();
  } catch {
    setTimeout(follow, 4 * POLL_MS); // the server may be restarting; the job goes on without it
    return;
  }
  if (!job.running) {
    if (hasSomethingToLose) await showEndInPlace();
    else location.reload();
    return;
  }
  const stage = panel.querySelector("label");
  if (stage.textContent !== job.stage) stage.textContent = job.stage;
  panel.querySelector("progress").value = job.share;
  panel.querySelector("#job-time-left").textContent = job.left;
  setTimeout(follow, POLL_MS);
}

async function showEndInPlace() {
  const page = await fetch(panel.dataset.page).then((response) => response.text(), () => "");
  const outcome = new DOMParser().parseFromString(page, "text/html").getElementById("job-outcome");
  panel.replaceWith(outcome ?? "", panel.querySelector("template").content);
  for (const waiting of document.querySelectorAll("main :disabled")) waiting.disabled = false;
}

if (panel) follow();
