// Makes every .map-frame on the page interactive, and keeps its view when the server's markup replaces it.
// This directory runs in Chromium 85.
import { listenForGestures } from "./gestures.js";
import { MapViewport } from "./viewport.js";

const mapsByFrameId = new Map();

export function getMap(frame) {
  if (!mapsByFrameId.has(frame.id)) mapsByFrameId.set(frame.id, new MapViewport());
  const map = mapsByFrameId.get(frame.id);
  map.attach(frame);
  return map;
}

function findMap(element) {
  const frame = element.closest?.(".map-frame");
  return frame ? getMap(frame) : null;
}

const frames = document.getElementsByClassName("map-frame");
const attachFrames = () => Array.from(frames).forEach(getMap);

new MutationObserver(attachFrames).observe(document.body, { childList: true, subtree: true });
listenForGestures(findMap);
attachFrames();
