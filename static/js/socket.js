// The WebSocket client of the console and the players' screen. It retries forever, and treats silence as a dead link.
import { generateRandomId } from "./random-id.js";

const HEARTBEAT_FRAME = ".";
const SILENCE_TIMEOUT_MS = 5000;
const RETRY_DELAY_MS = 700;
const STATES_BY_CLOSE_CODE = { 4401: "signed-out", 4404: "gone", 4429: "full" };

/** `onStateChange` receives "live", "down", "full", "gone" or "signed-out". The last two are final. */
export function subscribe(path, { onMessage, onStateChange }) {
  const url = new URL(path, location.origin.replace("http", "ws"));
  // A page that reconnects is counted once, even if its previous server never reported the disconnection.
  url.searchParams.set("page_id", generateRandomId());
  let socket, timer, probeController, state;
  let lastFrameTime = 0;

  function setState(newState) {
    if (newState === state) return;
    state = newState;
    onStateChange(state);
  }

  function disconnect() {
    clearTimeout(timer);
    probeController?.abort();
    if (!socket) return;
    socket.onmessage = null;
    socket.onclose = null;
    socket.close();
    socket = null;
  }

  function scheduleRetry() {
    disconnect();
    setState("down");
    timer = setTimeout(probeServer, RETRY_DELAY_MS);
  }

  // After a dozen failed sockets, browsers delay each new one by seconds, so an HTTP request goes first.
  async function probeServer() {
    probeController = new AbortController();
    const { signal } = probeController;
    // The probe may use a pooled connection that is dead, and never return.
    timer = setTimeout(connect, RETRY_DELAY_MS);
    const response = await fetch(import.meta.url, { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (signal.aborted) return;
    if (response?.ok) connect();
    else scheduleRetry();
  }

  function resetSilenceTimeout() {
    lastFrameTime = Date.now();
    clearTimeout(timer);
    timer = setTimeout(scheduleRetry, SILENCE_TIMEOUT_MS);
  }

  function connect() {
    disconnect();
    socket = new WebSocket(url);
    resetSilenceTimeout();
    socket.onmessage = ({ data }) => {
      resetSilenceTimeout();
      if (data !== HEARTBEAT_FRAME) onMessage(data);
      setState("live");
    };
    socket.onclose = ({ code }) => {
      if (!STATES_BY_CLOSE_CODE[code]) return scheduleRetry();
      disconnect();
      setState(STATES_BY_CLOSE_CODE[code]);
      if (state === "full") timer = setTimeout(connect, SILENCE_TIMEOUT_MS);
    };
  }

  // Timers run late in a hidden tab and stop while a device sleeps, after which the socket only appears to be open.
  function reconnectIfStale() {
    if (state === "gone" || state === "signed-out") return;
    if (socket && Date.now() - lastFrameTime < SILENCE_TIMEOUT_MS) return;
    if (socket) setState("down");
    connect();
  }

  addEventListener("online", reconnectIfStale);
  document.addEventListener("visibilitychange", reconnectIfStale);
  connect();
}
