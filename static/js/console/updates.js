// Keeps the console equal to the server's state: sends the revision with each action, and follows the live socket.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { clientId, hasPendingRequests, showConnectionStatus } from "../extensions/requests.js";
import { subscribe } from "../socket.js";

const { consoleUrl, signInUrl } = document.getElementById("console").dataset;
const getState = () => document.getElementById("console-state").dataset;

export const isConsoleRequest = (ctx) => ctx.target?.id === "console";

/** Fetch the panels that have changed. The request shares the actions' queue, so responses apply in order. */
function refreshConsole() {
  htmx.ajax("GET", consoleUrl, { target: "#console", swap: "none" });
}

htmx.registerExtension("console-updates", {
  htmx_config_request(_element, { ctx }) {
    // Read when the GM acts, not when the request leaves the queue: it is the revision that the GM saw.
    if (isConsoleRequest(ctx) && ctx.request.method === "POST") {
      ctx.request.body.set("base_revision", getState().revision);
    }
  },
  htmx_before_request(_element, { ctx }) {
    if (isConsoleRequest(ctx)) ctx.request.headers["Crawl-Panel-Digests"] = getState().digests;
  },
});

subscribe(`${consoleUrl}live?client_id=${clientId}`, {
  onMessage(text) {
    const { revision, screen_count: screenCount } = JSON.parse(text);
    if (revision !== undefined && revision !== Number(getState().revision)) refreshConsole();
    if (screenCount === undefined) return;
    document.getElementById("screen-count").textContent = `${screenCount} ${screenCount === 1 ? "screen" : "screens"}`;
  },
  onStateChange(state) {
    if (state === "signed-out" || state === "gone") {
      // The GM's notes must leave the screen even if the navigation is slow or is cancelled.
      document.body.replaceChildren();
      location.replace(signInUrl);
    } else if (!hasPendingRequests()) {
      showConnectionStatus(state === "live" ? "" : "Crawl cannot be reached. Trying again…");
    }
  },
});

// A prep edit made in this tab carries its `client_id`, so the socket may not report it.
document.addEventListener("autosave:saved", refreshConsole);
