// Adds the CSRF token, `request_id` and `client_id` to every POST. Inside [data-ordered], POSTs are also sent
// one at a time, in order, and retried with the same `request_id` until the server answers.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { generateRandomId } from "../random-id.js";

const ATTEMPT_TIMEOUT_MS = 8000;
const RETRY_DELAY_MS = 700;
const pendingRequests = new Set();

export const clientId = generateRandomId();
export const hasPendingRequests = () => pendingRequests.size > 0;

export function showConnectionStatus(message) {
  const banner = document.getElementById("connection-status");
  banner.hidden = !message;
  if (banner.textContent !== message) banner.textContent = message;
}

// Signing in again in another tab rotates the token, so the page's own can be out of date.
export async function refreshCsrfToken() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(ATTEMPT_TIMEOUT_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const token = page.querySelector("meta[name=csrf-token]")?.content;
  if (token) document.querySelector("meta[name=csrf-token]").content = token;
}

async function fetchOnce(url, request) {
  request.headers["X-CSRFToken"] = document.querySelector("meta[name=csrf-token]").content;
  const response = await fetch(url, { ...request, signal: AbortSignal.timeout(ATTEMPT_TIMEOUT_MS) });
  // A connection that breaks during the body must fail this attempt too.
  await response.clone().arrayBuffer();
  return response;
}

async function fetchWithRetry(url, request) {
  for (;;) {
    let response;
    try {
      response = await fetchOnce(url, request);
      if (response.status === 403) response = await refreshCsrfToken().then(() => fetchOnce(url, request));
    } catch {
      response = null;
    }
    if (response && response.status <= 500) {
      showConnectionStatus("");
      return response;
    }
    const reason = response?.headers.get("Crawl-Error") ?? "Crawl is not answering.";
    const count = pendingRequests.size;
    showConnectionStatus(`${reason} ${count === 1 ? "1 change is" : `${count} changes are`} waiting to be sent.`);
    await htmx.timeout(RETRY_DELAY_MS);
  }
}

htmx.registerExtension("requests", {
  htmx_config_request(element, { ctx }) {
    const { request } = ctx;
    ctx.triggerElement = element;
    if (request.method === "GET") return;
    request.headers["X-CSRFToken"] = document.querySelector("meta[name=csrf-token]").content;
    if (!request.body.has("request_id")) request.body.set("request_id", generateRandomId());
    request.body.set("client_id", clientId);
    if (!element.closest("[data-ordered]")) return;
    // The body's hx-sync queue outlives the element, which an earlier response may remove.
    ctx.sourceElement = document.body;
    ctx.fetch = fetchWithRetry;
    request.timeout = 0;
    pendingRequests.add(ctx);
  },

  htmx_after_request(_element, { ctx }) {
    const isFullPage = /^\s*<!doctype/i.test(ctx.text);
    if (ctx.response.raw.redirected && isFullPage && !ctx.text.includes('name="draft-scope"')) {
      // The session has ended, and the response is the sign-in page.
      pendingRequests.clear();
      location.assign(ctx.response.raw.url);
      return false;
    }
    if (ctx.response.status >= 400 && isFullPage) {
      // An error page is not a fragment: report its heading, and keep what is on the screen.
      const heading = new DOMParser().parseFromString(ctx.text, "text/html").querySelector("h1");
      showConnectionStatus(`${heading?.textContent ?? "The request failed"} (HTTP ${ctx.response.status})`);
      return false;
    }
  },

  htmx_finally_request(_element, { ctx }) {
    pendingRequests.delete(ctx);
  },
});

addEventListener("beforeunload", (event) => {
  if (hasPendingRequests()) event.preventDefault();
});
