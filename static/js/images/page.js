// The elements of the map image page, and its requests. Every response replaces the map and the panel.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { getMap } from "../map/index.js";

export const CELL_SIZE = 10;
export const editor = document.getElementById("image-editor");
export const playerPreview = document.getElementById("player-preview");

export const getTool = () => editor.querySelector("[name=tool]:checked").value;
export const getSelectedRoom = () => document.getElementById("selected-room")?.dataset;
export const formatPath = (points) => `M${points.join(" ")}`;

export function getEditorMap() {
  const frame = editor.querySelector(".map-frame");
  return frame && getMap(frame);
}

/** Return the position of a pointer event as [x, y] in map units. */
export function getPoint(event) {
  const { x, y } = getEditorMap().toMapPoint(event);
  return [Number(x.toFixed(1)), Number(y.toFixed(1))];
}

function sendRequest(method, path, values) {
  const state = {
    area: getSelectedRoom()?.area ?? "",
    target: document.getElementById("outline-target")?.value ?? "",
    view: playerPreview.checked ? "players" : "gm",
  };
  // A view that counts as panned is kept when the frame is replaced.
  if (getEditorMap()?.view) getEditorMap().isPanned = true;
  return htmx.ajax(method, `${editor.dataset.url}${path}?level=${editor.dataset.level}`, {
    source: "#operation-source",
    target: "#editor-content",
    swap: "innerHTML",
    values: { ...state, ...(method === "GET" && { level: editor.dataset.level }), ...values },
  });
}

export const reloadEditor = (values = {}) => sendRequest("GET", "", values);

/** Post one of the operations in campaigns/forms/images. Arrays are sent as JSON. */
export function runOperation(name, values = {}) {
  const entries = Object.entries(values).map(([key, value]) => [
    key,
    Array.isArray(value) ? JSON.stringify(value) : value,
  ]);
  return sendRequest("POST", `edit/${name}/`, Object.fromEntries(entries));
}

/** Replace the children of the overlay's group `className` by one SVG element for each [tagName, attributes]. */
export function drawOverlay(className, shapes = []) {
  return getEditorMap()?.drawOverlay(className, shapes);
}

export const createHandle = ([cx, cy], name) => [
  "circle",
  { cx, cy, r: 5 / getEditorMap().scale, "data-handle": name },
];
