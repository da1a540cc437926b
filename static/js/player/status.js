// The banner is visible in the HTML, so a script that fails to load or parse also leaves the screen marked "Not live".
const RELOAD_DELAY_MS = 15000;
const MESSAGES_BY_STATE = {
  down: "Not live. Reconnecting…",
  full: "Not live: too many screens follow this campaign. Close one.",
  gone: "This link no longer works. Ask the GM for the new one.",
  failed: "Not live: this page has an error, and will reload.",
};
const banner = document.getElementById("connection-status");
let hasFailed = false;

export function showConnectionState(state) {
  if (hasFailed) return;
  banner.classList.remove("is-connecting");
  banner.hidden = state === "live";
  banner.textContent = MESSAGES_BY_STATE[state] ?? "";
}

/** Reload only when the server responds: a browser's own error page would never retry. */
async function reloadWhenReachable() {
  const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (response?.ok) location.reload();
  else setTimeout(reloadWhenReachable, RELOAD_DELAY_MS);
}

// Frames hold only what changed, so one that was not applied leaves the view wrong until the page reloads.
function handleScriptError() {
  if (hasFailed) return;
  showConnectionState("failed");
  hasFailed = true;
  setTimeout(reloadWhenReachable, RELOAD_DELAY_MS);
}

addEventListener("error", handleScriptError);
addEventListener("unhandledrejection", handleScriptError);
