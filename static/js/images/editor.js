// Connects the map image page's toolbar, map and panel.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import * as grid from "./grid.js";
import { drawOverlay, editor, getEditorMap, getTool, playerPreview, reloadEditor, runOperation } from "./page.js";
import * as tools from "./tools.js";
import "./uploads.js";

const ARROW_OFFSETS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MAX_CLICK_DISTANCE_PX = 6;
const getPanel = () => document.getElementById("site-panel");
let pointerDownEvent = null;
let panelScrollTop = 0;
let imageQuery = null;

function drawOverlays() {
  document.getElementById("tool-hint").textContent = editor.querySelector("[name=tool]:checked").dataset.hint;
  const map = getEditorMap();
  if (!map?.view) return;
  if (imageQuery !== map.svg.dataset.query) grid.clearGrid();
  imageQuery = map.svg.dataset.query;
  tools.cancelGesture();
  tools.drawSelection();
  drawOverlay("image-highlight");
  drawOverlay("image-suggestions", [...editor.querySelectorAll("[data-route]")].map(tools.createSuggestionMark));
  if (playerPreview.checked) for (const name of ["image-selection", "image-suggestions"]) drawOverlay(name);
  grid.drawGrid();
}

function highlightRow({ target }) {
  if (!getPanel().contains(target)) return;
  const row = target.closest("[data-route], [data-hexes]");
  const hexes = JSON.parse(row?.dataset.hexes ?? "[]");
  const d = hexes.map(([column, hexRow]) => getEditorMap().getHexPath({ column, row: hexRow })).join("");
  drawOverlay("image-highlight", [row?.dataset.route ? tools.createSuggestionMark(row) : ["path", { d }]]);
}

const isOnMap = ({ target }) => Boolean(target.closest(".map-frame")) && !target.closest("button");

editor.addEventListener("pointerdown", (event) => {
  pointerDownEvent = event;
  if (!event.isPrimary || event.button !== 0 || !isOnMap(event)) return;
  if (getTool() === "grid" && event.target.dataset.handle) grid.dragPoint(event);
  else tools.handlePointerDown(event);
});

// Not `click`, which is lost when a response replaces the map between the press and the release.
editor.addEventListener("pointerup", (event) => {
  const start = pointerDownEvent;
  if (!start || start.defaultPrevented || event.button !== 0 || !event.isPrimary || !isOnMap(event)) return;
  if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > MAX_CLICK_DISTANCE_PX) return;
  if (getTool() === "grid") grid.placePoint(event);
  else tools.handleClick(event);
});

editor.addEventListener("click", (event) => {
  const button = event.target.closest("[data-operation]");
  // The second click of a double click would settle the suggestion that has moved under the pointer.
  if (!button || event.detail > 1) return;
  const fields = button.form ? { ...Object.fromEntries(new FormData(button.form)), points: grid.getGridPoints() } : {};
  runOperation(button.dataset.operation, { ...fields, ...JSON.parse(button.dataset.values ?? "{}") });
});

editor.addEventListener("change", ({ target }) => {
  if (target.name === "tool") {
    // A brush's effect shows only in what the players get.
    const isBrush = ["erase", "cover"].includes(target.value);
    drawOverlays();
    if (isBrush === playerPreview.checked) return;
    playerPreview.checked = isBrush;
    reloadEditor();
  } else if (target === playerPreview || (target.id === "outline-target" && target.value !== "again")) reloadEditor();
});
editor.addEventListener("input", ({ target }) => target.form?.id === "grid-form" && grid.drawGrid());
editor.addEventListener("pointerover", highlightRow);
editor.addEventListener("focusin", highlightRow);

addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Escape") drawOverlays();
    if (!event.shiftKey || !(event.key in ARROW_OFFSETS) || getTool() !== "grid") return;
    grid.nudgePoint(ARROW_OFFSETS[event.key]);
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.body.addEventListener("prep:history", (event) => {
  event.preventDefault();
  reloadEditor({ target: "" });
});

htmx.registerExtension("image-editor", {
  htmx_after_request() {
    panelScrollTop = getPanel().scrollTop;
  },
  htmx_finally_request(_element, { ctx }) {
    if (ctx.triggerElement?.id !== "operation-source") return;
    if (!getPanel().querySelector("[role=alert]")) getPanel().scrollTop = panelScrollTop;
    drawOverlays();
  },
});

requestAnimationFrame(drawOverlays);
