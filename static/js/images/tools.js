// Outlines, brushes and the crop.
import { trackDrag } from "../drag.js";
import {
  CELL_SIZE,
  createHandle,
  drawOverlay,
  formatPath,
  getEditorMap,
  getPoint,
  getSelectedRoom,
  getTool,
  reloadEditor,
  runOperation,
} from "./page.js";

const CLOSING_DISTANCE_PX = 10;
const MAX_STROKE_POINT_COUNT = 2000;
let polygonPoints = [];

const getPartValues = (event) => (event.shiftKey || getTool() === "part" ? { is_part: "on" } : {});
const measureDistance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);
const drawPreview = (d, attributes = {}) => drawOverlay("image-preview", [["path", { d, ...attributes }]]);
const scalePoints = (points) => points.map(([x, y]) => [x * CELL_SIZE, y * CELL_SIZE]);
const getSelectedOutline = () => JSON.parse(getSelectedRoom()?.outline ?? "[]").map(scalePoints);

export function cancelGesture() {
  polygonPoints = [];
  drawOverlay("image-preview");
}

export function drawSelection() {
  const outline = getSelectedOutline();
  const handles = outline.flatMap((polygon, polygonIndex) =>
    getTool() === "select" ? polygon.map((point, index) => createHandle(point, `${polygonIndex},${index}`)) : [],
  );
  drawOverlay("image-selection", [...outline.map((polygon) => ["path", { d: `${formatPath(polygon)}z` }]), ...handles]);
}

export function createSuggestionMark(row) {
  const [[x1, y1], [x2, y2]] = scalePoints(JSON.parse(row.dataset.route));
  return ["circle", { cx: (x1 + x2) / 2, cy: (y1 + y2) / 2, r: 6 }];
}

function dragRectangle(startEvent, onEnd) {
  const [left, top] = getPoint(startEvent);
  const getCorners = (event) => {
    const [right, bottom] = getPoint(event);
    return [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
  };
  trackDrag(startEvent, {
    onMove: (event) => drawPreview(`${formatPath(getCorners(event))}z`),
    onEnd: (event, hasMoved) => hasMoved && onEnd(getCorners(event), event),
    onCancel: cancelGesture,
  });
}

function dragBrush(startEvent, kind) {
  const radius = Math.min(500, document.getElementById("brush-size").valueAsNumber / getEditorMap().scale);
  const points = [getPoint(startEvent)];
  const drawStroke = () => {
    drawPreview(formatPath([points[0], ...points]), { class: "is-brush" }).setAttribute("stroke-width", 2 * radius);
  };
  drawStroke();
  trackDrag(startEvent, {
    onMove(event) {
      const isFar = measureDistance(points.at(-1), getPoint(event)) > radius / 4;
      if (isFar && points.length < MAX_STROKE_POINT_COUNT) points.push(getPoint(event));
      drawStroke();
    },
    onEnd: () => runOperation("stroke.add", { stroke: [kind, radius, points] }),
    onCancel: cancelGesture,
  });
}

function dragCorner(startEvent) {
  const corner = startEvent.target.dataset.handle.split(",").map(Number);
  const polygon = getSelectedOutline()[corner[0]];
  trackDrag(startEvent, {
    onMove: (event) => drawPreview(`${formatPath(polygon.with(corner[1], getPoint(event)))}z`),
    onEnd: (event, hasMoved) => hasMoved && runOperation("room.move_corner", { corner, point: getPoint(event) }),
    onCancel: cancelGesture,
  });
}

export function handlePointerDown(event) {
  const tool = getTool();
  if (["erase", "reveal", "cover"].includes(tool)) dragBrush(event, tool);
  else if (tool === "crop")
    dragRectangle(event, ([start, , end]) => runOperation("image.crop", { corners: [start, end] }));
  else if (tool === "rectangle") {
    dragRectangle(event, (vertices, endEvent) => runOperation("room.draw", { vertices, ...getPartValues(endEvent) }));
  } else if (tool === "select" && event.target.dataset.handle) dragCorner(event);
}

function addPolygonPoint(event) {
  const point = getPoint(event);
  const isClosing =
    polygonPoints.length > 2 && measureDistance(polygonPoints[0], point) * getEditorMap().scale < CLOSING_DISTANCE_PX;
  if (isClosing) {
    runOperation("room.draw", { vertices: polygonPoints, ...getPartValues(event) });
    polygonPoints = [];
    return;
  }
  polygonPoints.push(point);
  drawOverlay("image-preview", [["path", { d: formatPath(polygonPoints) }], createHandle(polygonPoints[0], "start")]);
}

/** `event` is a click that was not the end of a pan. */
export function handleClick(event) {
  const tool = getTool();
  if (tool === "polygon") addPolygonPoint(event);
  else if (tool === "select") reloadEditor({ area: event.target.closest("[data-area]")?.dataset.area ?? "" });
  else if (tool === "secret") runOperation("exit.mark_secret", { point: getPoint(event) });
  else if (tool === "click" || tool === "part")
    runOperation("room.click", { point: getPoint(event), ...getPartValues(event) });
}
