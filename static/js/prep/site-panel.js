// The selection of a site's page, and the requests that change it. Every response replaces the side panel.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { trackDrag as trackPointerDrag } from "../drag.js";
import { getMap } from "../map/index.js";

export const editor = document.getElementById("site-editor");
export const mapContainer = document.getElementById("site-map");

/** Return {kind, area, level, column, row} of what the panel shows. */
export const getSelection = () => document.getElementById("panel-content").dataset;

export const getTool = () => editor.querySelector("[name=tool]:checked")?.value ?? "select";

export function getEditorMap() {
  const frame = mapContainer.querySelector(".map-frame");
  return frame && getMap(frame);
}

function sendPanelRequest(method, path, values, hasFocus) {
  // Keys are then buffered for the new panel, instead of going into a field of the old one.
  if (hasFocus) document.activeElement.blur();
  return htmx.ajax(method, `${editor.dataset.siteUrl}${path}`, {
    source: "#operation-source",
    target: "#site-panel",
    swap: "innerHTML",
    values: { ...values, ...(hasFocus && { focus: 1 }) },
  });
}

/** Show the row `values.area`, or the hex at `values.column` and `values.row`, or else the site itself. */
export function selectRow(values, hasFocus = false) {
  return sendPanelRequest("GET", "panel/", { level: getSelection().level, ...values }, hasFocus);
}

/** Post one of the operations in campaigns/forms/operations. */
export function runOperation(name, values = {}, hasFocus = false) {
  const { area, level } = getSelection();
  const state = { current_area: area, current_level: level, level_id: level };
  return sendPanelRequest("POST", `edit/${name}/`, { ...state, ...values }, hasFocus);
}

/** Replace the children of the overlay's group `className` by one SVG element for each [tagName, attributes]. */
export function drawOverlay(className, shapes = []) {
  getEditorMap()?.drawOverlay(className, shapes);
}

export function trackDrag(startEvent, handlers) {
  trackPointerDrag(startEvent, { ...handlers, onCancel: () => drawOverlay("editor-preview") });
}
