// Pointer gestures on a region's map. A hex is {column, row}.
import { drawOverlay, getEditorMap, getSelection, getTool, runOperation, selectRow, trackDrag } from "./site-panel.js";

// Sampling a fast drag this finely leaves no gap between the hexes of a stroke.
const SAMPLE_SPACING_PX = 3;

function getSelectedHex() {
  const { column, row } = getSelection();
  return column === undefined ? null : { column: Number(column), row: Number(row) };
}

export function drawSelection() {
  const hex = getSelectedHex();
  drawOverlay("editor-selection", hex ? [["path", { d: getEditorMap().getHexPath(hex) }]] : []);
}

export function getSelectionCentre() {
  const hex = getSelectedHex();
  return hex && getEditorMap().getHexCentre(hex);
}

export function handlePointerDown(startEvent) {
  const [brush, map] = [getTool(), getEditorMap()];
  if (brush === "select") return;
  const stroke = [];
  let previousEvent = startEvent;
  const extendStroke = (event) => {
    const [dx, dy] = [event.clientX - previousEvent.clientX, event.clientY - previousEvent.clientY];
    const stepCount = Math.ceil(Math.hypot(dx, dy) / SAMPLE_SPACING_PX) || 1;
    for (let step = 1; step <= stepCount; step++) {
      const clientX = previousEvent.clientX + (dx * step) / stepCount;
      const clientY = previousEvent.clientY + (dy * step) / stepCount;
      const hex = map.findHex(map.toMapPoint({ clientX, clientY }));
      if (hex.column !== stroke.at(-1)?.column || hex.row !== stroke.at(-1)?.row) stroke.push(hex);
    }
    previousEvent = event;
    drawOverlay("editor-preview", [["path", { d: stroke.map((hex) => map.getHexPath(hex)).join("") }]]);
  };
  extendStroke(startEvent);
  trackDrag(startEvent, {
    onMove: extendStroke,
    onEnd: () =>
      runOperation("hex.paint", { brush, stroke: JSON.stringify(stroke.map((hex) => [hex.column, hex.row])) }),
  });
}

export function handleArrowKey([dx, dy]) {
  const hex = getSelectedHex();
  if (hex) selectRow({ column: hex.column + dx, row: hex.row + dy });
}
