const PATIENCE_MS = 20_000;

/** Fetch from this site. A failure is thrown with a sentence that a visitor can read. */
export async function ask(address, options = {}) {
  // The token lets the site refuse a tab that was opened as someone else.
  const headers = { ...options.headers, "X-Page-Token": document.body.dataset.token };
  let response;
  try {
    response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS), ...options, headers });
  } catch {
    throw new Error("The site can’t be reached. Check your connection and try again.");
  }
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({}));
  throw new Error(message ?? `The site answered with error ${response.status}. Try again.`);
}
