// Aligns a hex grid from the centres of its first and last hex, with a live overlay.
import { trackDrag } from "../drag.js";
import { getHexCentre, getHexPath } from "../map/hexes.js";
import { createHandle, drawOverlay, getEditorMap, getPoint } from "./page.js";

const MAX_HEX_COUNT_PER_AXIS = 200;
let points = [];
let activeIndex = 0;

export const getGridPoints = () => points;

function createGridShape({ columns, rows, is_pointy: pointy, is_first_shifted: shifted }) {
  const isPointy = pointy.checked;
  // As in AlignGrid of campaigns/forms/images/regions.py.
  const first = { column: Number(!shifted.checked || isPointy), row: Number(!shifted.checked || !isPointy) };
  const [columnCount, rowCount] = [columns, rows].map((field) =>
    Math.min(MAX_HEX_COUNT_PER_AXIS, Math.max(2, field.valueAsNumber || 2)),
  );
  const hexes = Array.from({ length: columnCount * rowCount }, (_, index) => ({
    column: first.column + Math.floor(index / rowCount),
    row: first.row + (index % rowCount),
  }));
  const [start, end] = [hexes[0], hexes.at(-1)].map((hex) => getHexCentre(hex, isPointy));
  const scale = [(points[1][0] - points[0][0]) / (end.x - start.x), (points[1][1] - points[0][1]) / (end.y - start.y)];
  const transform = `translate(${points[0]}) scale(${scale}) translate(${-start.x} ${-start.y})`;
  return ["path", { d: hexes.map((hex) => getHexPath(hex, isPointy)).join(""), transform }];
}

export function drawGrid() {
  const form = document.getElementById("grid-form");
  if (!form) return;
  form.querySelector("[data-operation]").disabled = points.length < 2;
  const grid = points.length === 2 ? [createGridShape(form.elements)] : [];
  drawOverlay("image-preview", [...grid, ...points.map(createHandle)]);
}

export function clearGrid() {
  points = [];
}

/** A third click moves the nearer point. */
export function placePoint(event) {
  const [x, y] = getPoint(event);
  const distances = points.map((point) => Math.hypot(point[0] - x, point[1] - y));
  activeIndex = points.length < 2 ? points.length : Number(distances[1] < distances[0]);
  points[activeIndex] = [x, y];
  drawGrid();
}

export function dragPoint(startEvent) {
  activeIndex = Number(startEvent.target.dataset.handle);
  trackDrag(startEvent, {
    onMove(event) {
      points[activeIndex] = getPoint(event);
      drawGrid();
    },
  });
}

/** Move the point that was placed last by `offset` screen pixels. */
export function nudgePoint(offset) {
  if (!points.length) return;
  points[activeIndex] = points[activeIndex].map((value, axis) => value + offset[axis] / getEditorMap().scale);
  drawGrid();
}
