// Connects a site's map, toolbar and side panel. A control with data-select="ID" selects a row, and one with
// data-operation="NAME" (and optional JSON in data-values) runs an operation.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import * as dungeonTools from "./dungeon-tools.js";
import * as regionTools from "./region-tools.js";
import {
  drawOverlay,
  editor,
  getEditorMap,
  getSelection,
  mapContainer,
  runOperation,
  selectRow,
} from "./site-panel.js";

const ARROW_OFFSETS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const EDGE_MARGIN_PX = 20;
const UNMAPPED_FIELD_PATTERN = /^(description|notes|hazard|inhabitants|answers\.|prepared_entries\.)/;
const tools = { dungeon: dungeonTools, region: regionTools }[editor.dataset.kind] ?? {};
const panel = document.getElementById("site-panel");
let shownArea = getSelection().area;

async function reloadMap() {
  const { level } = getSelection();
  // A view that counts as panned is kept when the frame is replaced, so the map does not jump under the pointer.
  getEditorMap()?.panBy(0, 0);
  mapContainer.dataset.level = level;
  // A region can be huge, so only its visible window is drawn again.
  if (editor.dataset.kind === "region") await getEditorMap().reload();
  else await htmx.ajax("GET", `${editor.dataset.siteUrl}map/`, { source: mapContainer, values: { level } });
  drawOverlay("editor-preview");
  tools.drawSelection?.();
}

function isPointVisible(map, { x, y }) {
  const { left, top, right, bottom } = mapContainer.getBoundingClientRect();
  const start = map.toMapPoint({ clientX: left + EDGE_MARGIN_PX, clientY: top + EDGE_MARGIN_PX });
  const end = map.toMapPoint({ clientX: right - EDGE_MARGIN_PX, clientY: bottom - EDGE_MARGIN_PX });
  return start.x <= x && x <= end.x && start.y <= y && y <= end.y;
}

function revealSelection() {
  const [map, centre] = [getEditorMap(), tools.getSelectionCentre?.()];
  if (!centre || isPointVisible(map, centre)) return;
  // Until the GM zooms, the view grows with the dungeon.
  if (!map.isZoomed) map.recentre();
  if (!isPointVisible(map, centre)) map.panTo(centre);
}

function renderToolbar() {
  const source = document.getElementById("level-tabs-source");
  document.getElementById("level-tabs")?.replaceChildren(source.content.cloneNode(true));
  const imageLink = document.getElementById("map-image-link");
  if (imageLink) imageLink.search = `?level=${getSelection().level}`;
  const tool = editor.querySelector("[name=tool]:checked");
  if (tool) document.getElementById("tool-hint").textContent = tool.dataset.hint;
}

async function handlePanelSwap(hasChanged) {
  const { area, level } = getSelection();
  const isNewSelection = area !== shownArea;
  shownArea = area;
  if (isNewSelection) panel.scrollTop = 0;
  history.replaceState(null, "", `?${new URLSearchParams(area ? { area } : level && { level })}`);
  renderToolbar();
  if (hasChanged || level !== mapContainer.dataset.level) await reloadMap();
  else tools.drawSelection?.();
  if (isNewSelection) revealSelection();
}

htmx.registerExtension("site-editor", {
  htmx_finally_request(_element, { ctx }) {
    const isPanelRequest = ctx.triggerElement?.id === "operation-source" || ctx.request.action.includes("/edit/");
    if (isPanelRequest) handlePanelSwap(ctx.request.method === "POST");
  },
});

document.body.addEventListener("prep:history", (event) => {
  event.preventDefault();
  selectRow({ area: getSelection().area }).then(reloadMap);
});

document.body.addEventListener("autosave:saved", ({ detail: { fieldNames } }) => {
  if (fieldNames.includes("level_id")) selectRow({ area: getSelection().area });
  else if (fieldNames.some((name) => !UNMAPPED_FIELD_PATTERN.test(name))) reloadMap();
});

editor.addEventListener("click", (event) => {
  const control = event.target.closest("[data-select], [data-operation]");
  if (!control) return;
  event.preventDefault();
  const { select: area, operation, values = "{}" } = control.dataset;
  const hasFocus = event.pointerType !== "touch";
  if (!operation) selectRow({ area }, hasFocus);
  // The second click of a double click would repeat the operation on the new panel.
  else if (event.detail < 2) runOperation(operation, JSON.parse(values), hasFocus);
});

editor.addEventListener("change", ({ target }) => {
  if (target.name !== "tool") return;
  tools.cancelGesture?.();
  renderToolbar();
});

mapContainer.addEventListener(
  "pointerdown",
  (event) => {
    if (event.isPrimary && event.button === 0 && !event.target.closest("button, a")) tools.handlePointerDown?.(event);
    // A default-prevented pointerdown leaves the focus in the panel, where it would take the map's keys.
    if (event.defaultPrevented) document.activeElement.blur();
  },
  { capture: true },
);
mapContainer.addEventListener("pointermove", (event) => tools.handlePointerMove?.(event));
mapContainer.addEventListener("map:select", ({ detail: { area, exitId, layerId, column, row } }) => {
  const values = editor.dataset.kind === "region" ? { column, row } : { area: area ?? exitId ?? layerId ?? "" };
  selectRow(values, !matchMedia("(pointer: coarse)").matches);
});

// Registered for the capture phase, to run before the map's keys and the page's shortcuts.
addEventListener(
  "keydown",
  (event) => {
    const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    const command = event.altKey && { PageUp: "previous", PageDown: "next" }[event.key];
    if (command) panel.querySelector(`[data-command=${command}]`)?.click();
    else if (isTyping && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      panel.querySelector('[data-shortcut="ctrl+enter"]')?.click();
    } else if (!isTyping && event.shiftKey && event.key in ARROW_OFFSETS) {
      tools.handleArrowKey?.(ARROW_OFFSETS[event.key], event.altKey);
    } else if (event.key !== "Escape" || !tools.cancelGesture?.()) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

renderToolbar();
tools.drawGrid?.();
tools.drawSelection?.();
requestAnimationFrame(revealSelection);
