// The players' screen. It must run in Chromium 85, as in TVs of 2022: tests/player/test_compatibility.py checks that.
import { getMap } from "../map/index.js";
import { subscribe } from "../socket.js";
import { keepScreenAwake } from "../wake-lock.js";
import { createPager } from "./pager.js";
import { showConnectionState } from "./status.js";

const MAP_IDLE_TIMEOUT_MS = 60000;
const PREVIEW_DELAY_MS = 100;
const screen = document.getElementById("screen");
const story = document.getElementById("story");
const announcement = document.getElementById("announcement");
const map = document.getElementById("map");
const pager = createPager(story, document.getElementById("next-page"));
const isPreview = new URLSearchParams(location.search).has("preview");
// By part name, the HTML as the server sent it. Scripts change the elements afterwards.
const receivedHtml = new Map();

const getElements = (selector) => [...screen.querySelectorAll(selector)];
const getSignature = (element) => element.innerHTML;

/** Return a function that gives the `selector` elements whose content was not on the page before. */
function watchNewElements(selector) {
  const previousSignatures = new Set(getElements(selector).map(getSignature));
  return () => getElements(selector).filter((element) => !previousSignatures.has(getSignature(element)));
}

// Chromium 85 has no :has(), so what one part means for the layout of others is copied to them.
function updateLayout() {
  screen.classList.toggle("has-wide-party", Boolean(screen.querySelector(".members.is-crowded")));
  const { lighting, lightLevel } = document.querySelector("#lighting > *")?.dataset ?? {};
  map.dataset.lighting = lighting ?? "";
  map.style.setProperty("--light-level", lightLevel ?? 0);
}

function applyFrame(html) {
  const frame = document.createElement("template");
  frame.innerHTML = html;
  const getNewDice = watchNewElements("[data-roll]");
  const getNewBlocks = watchNewElements("#roll > *, [data-block]");
  for (const { dataset, innerHTML } of frame.content.children) {
    if (receivedHtml.get(dataset.part) === innerHTML) continue;
    receivedHtml.set(dataset.part, innerHTML);
    document.getElementById(dataset.part).innerHTML = innerHTML;
  }
  const newBlocks = getNewBlocks();
  for (const element of [...getNewDice(), ...newBlocks]) element.classList.add("is-new");
  announcement.textContent = newBlocks.map((block) => block.textContent).join(" ");
  updateLayout();
  const newStoryBlocks = newBlocks.filter((block) => story.contains(block));
  const newEvents = newStoryBlocks.filter((block) => block.dataset.block === "event");
  // Layout waits for the next paint, so that a frame is applied without a forced reflow.
  requestAnimationFrame(() => pager.showElement(newEvents[0] ?? newStoryBlocks[0]));
}

// The preview shares the console's thread and gets its frame first. The console's own swap must not wait for it.
function deferFrame(html) {
  setTimeout(() => screen.firstChild && applyFrame(html), PREVIEW_DELAY_MS);
}

let mapIdleTimer;
function scheduleRecentring() {
  clearTimeout(mapIdleTimer);
  mapIdleTimer = setTimeout(() => {
    const frame = screen.querySelector(".map-frame");
    if (frame) getMap(frame).recentre();
  }, MAP_IDLE_TIMEOUT_MS);
}

function handleStateChange(state) {
  showConnectionState(state);
  if (state === "gone") screen.textContent = "";
}

for (const part of getElements("[data-part]")) receivedHtml.set(part.id, part.innerHTML);
document.documentElement.classList.toggle("is-preview", isPreview);
updateLayout();
pager.showElement();
addEventListener("resize", () => pager.showElement());
for (const type of ["pointerdown", "wheel", "keydown"])
  map.addEventListener(type, scheduleRecentring, { passive: true });
document.fonts.ready.then(() => pager.showElement());
subscribe(screen.dataset.socketPath + (isPreview ? "?preview=1" : ""), {
  onMessage: isPreview ? deferFrame : applyFrame,
  onStateChange: handleStateChange,
});
if (!isPreview) keepScreenAwake();
