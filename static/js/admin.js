// Follows the running job, and reloads the page when it ends.

const POLL_MS = 500;
const panel = document.querySelector("[data-job]");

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
    location.assign(panel.dataset.page);
    return;
  }
  const stage = panel.querySelector("label");
  if (stage.textContent !== job.stage) stage.textContent = job.stage;
  panel.querySelector("progress").value = job.share;
  panel.querySelector("#job-time-left").textContent = job.left;
  setTimeout(follow, POLL_MS);
}

if (panel) follow();
