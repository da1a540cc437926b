// Pointer gestures on a dungeon's map. Points are [x, y] in grid cells.
import { drawOverlay, getEditorMap, getSelection, getTool, runOperation, selectRow, trackDrag } from "./site-panel.js";

const CELL_SIZE = 10; // map units
const GRID_RADIUS = 2000; // cells
const CAVE_VERTEX_SPACING = 1; // cells
const NEW_ROOM_RADIUS = 2; // cells around the centre cell
// Each handle lists which of left, top, right and bottom it moves.
const HANDLES = { nw: [1, 1, 0, 0], ne: [0, 1, 1, 0], sw: [1, 0, 0, 1], se: [0, 0, 1, 1] };
let polygonVertices = [];

function getPoint(event) {
  const { x, y } = getEditorMap().toMapPoint(event);
  return [x / CELL_SIZE, y / CELL_SIZE];
}

const snapPoint = (point) => point.map(Math.round);
const getDistance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);
const formatPoints = (points) => points.map((point) => point.map((value) => value * CELL_SIZE)).join(" ");
const hasKeyboard = (event) => event.pointerType === "mouse";

function getCorners([left, top, right, bottom]) {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

function computeBounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function findShapeAt({ clientX, clientY }, selector) {
  const shapes = document.elementsFromPoint(clientX, clientY).map((element) => element.closest(selector));
  return shapes.find(Boolean);
}

const findRoomAt = (event) => findShapeAt(event, "[data-room-id]");

function getShapeBounds(shape) {
  const { x, y, width, height } = shape.getBBox();
  return [x, y, x + width, y + height].map((value) => value / CELL_SIZE);
}

const drawPreview = (tagName, points) => drawOverlay("editor-preview", [[tagName, { points: formatPoints(points) }]]);

function drawEllipsePreview([left, top, right, bottom]) {
  const [cx, cy, rx, ry] = [left + right, top + bottom, right - left, bottom - top].map((sum) => (sum * CELL_SIZE) / 2);
  drawOverlay("editor-preview", [["ellipse", { cx, cy, rx, ry }]]);
}

// A large level is loaded in windows, so the selected shape may not be drawn yet.
function getSelectedBounds() {
  const { kind, area, bounds } = getSelection();
  const shape = document.querySelector(`#site-map [data-${kind}-id="${area}"]`);
  return shape ? getShapeBounds(shape) : bounds && JSON.parse(bounds);
}

export function drawGrid() {
  const [x, y, width, height] = [-1, -1, 2, 2].map((factor) => factor * GRID_RADIUS * CELL_SIZE);
  drawOverlay("editor-grid", [["rect", { x, y, width, height }]]);
}

export function drawSelection() {
  const bounds = getSelectedBounds();
  if (!bounds) return drawOverlay("editor-selection");
  const handles = Object.entries(getSelection().kind === "room" ? HANDLES : {}).map(([name, sides]) => {
    const [x, y] = [bounds[sides[0] ? 0 : 2], bounds[sides[1] ? 1 : 3]].map((value) => value * CELL_SIZE);
    // A handle is all stroke, which keeps its size at any zoom.
    return ["path", { d: `M${x} ${y}h0.01`, "data-handle": name }];
  });
  drawOverlay("editor-selection", [["polygon", { points: formatPoints(getCorners(bounds)) }], ...handles]);
}

export function getSelectionCentre() {
  const bounds = getSelectedBounds();
  return bounds && { x: ((bounds[0] + bounds[2]) * CELL_SIZE) / 2, y: ((bounds[1] + bounds[3]) * CELL_SIZE) / 2 };
}

function transformRoom(roomId, offsets) {
  if (!offsets.some(Boolean)) return drawOverlay("editor-preview");
  return runOperation("room.transform", { room_id: roomId, offsets: JSON.stringify(offsets) });
}

function drawRoom(event, shape, vertices, values = {}) {
  runOperation("room.draw", { shape, vertices: JSON.stringify(vertices), ...values }, hasKeyboard(event));
}

function computeOffsets(startPoint, event, sides) {
  const delta = getPoint(event).map((value, axis) => Math.round(value - startPoint[axis]));
  return sides.map((isMoved, index) => isMoved * delta[index % 2]);
}

function drawMovedBounds(bounds, offsets) {
  drawPreview("polygon", getCorners(bounds.map((side, index) => side + offsets[index])));
}

function dragHandle(startEvent, sides) {
  const [startPoint, bounds] = [getPoint(startEvent), getSelectedBounds()];
  trackDrag(startEvent, {
    onMove: (event) => drawMovedBounds(bounds, computeOffsets(startPoint, event, sides)),
    onEnd: (event) => transformRoom(getSelection().area, computeOffsets(startPoint, event, sides)),
  });
}

// A drag that ends on another room always makes an exit, so no room can be dropped onto another.
function dragRoom(startEvent, shape) {
  const [startPoint, bounds, roomId] = [getPoint(startEvent), getShapeBounds(shape), shape.dataset.roomId];
  const isMove = getTool() === "select";
  const findOtherRoomId = (event) => [findRoomAt(event)?.dataset.roomId].find((id) => id !== roomId);
  trackDrag(startEvent, {
    onMove(event) {
      if (isMove && !findOtherRoomId(event)) drawMovedBounds(bounds, computeOffsets(startPoint, event, [1, 1, 1, 1]));
      else drawPreview("polyline", [startPoint, getPoint(event)]);
    },
    onEnd(event, hasMoved) {
      const otherRoomId = findOtherRoomId(event);
      if (!hasMoved) selectRow({ area: roomId }, hasKeyboard(event));
      else if (otherRoomId) runOperation("exit.draw", { room_id: roomId, to_room_id: otherRoomId });
      else if (isMove) transformRoom(roomId, computeOffsets(startPoint, event, [1, 1, 1, 1]));
      else if (findRoomAt(event)) drawOverlay("editor-preview");
      else {
        const [x, y] = getPoint(event).map((value) => Math.floor(value) - NEW_ROOM_RADIUS);
        const size = 2 * NEW_ROOM_RADIUS + 1;
        drawRoom(event, "polygon", getCorners([x, y, x + size, y + size]), { room_id: roomId });
      }
    },
  });
}

function dragBox(startEvent, shape) {
  const startPoint = snapPoint(getPoint(startEvent));
  const getBounds = (event) => computeBounds([startPoint, snapPoint(getPoint(event))]);
  trackDrag(startEvent, {
    onMove(event) {
      if (shape === "ellipse") drawEllipsePreview(getBounds(event));
      else drawPreview("polygon", getCorners(getBounds(event)));
    },
    onEnd(event, hasMoved) {
      if (hasMoved) drawRoom(event, shape, getCorners(getBounds(event)));
      else selectRow({ area: findShapeAt(event, "[data-exit-id]")?.dataset.exitId ?? "" });
    },
  });
}

// A stroke that does not come back to its start gives the diagonal of an oval cave.
function buildCaveOutline(points) {
  const [left, top, right, bottom] = computeBounds(points);
  if (getDistance(points[0], points.at(-1)) < 0.8 * Math.hypot(right - left, bottom - top)) return points;
  return Array.from({ length: 10 }, (_, index) => [
    (left + right + (right - left) * Math.cos((index * Math.PI) / 5)) / 2,
    (top + bottom + (bottom - top) * Math.sin((index * Math.PI) / 5)) / 2,
  ]);
}

function dragCave(startEvent) {
  const points = [getPoint(startEvent)];
  trackDrag(startEvent, {
    onMove(event) {
      if (getDistance(points.at(-1), getPoint(event)) >= CAVE_VERTEX_SPACING) points.push(getPoint(event));
      drawPreview("polygon", buildCaveOutline(points));
    },
    onEnd(event, hasMoved) {
      const vertices = buildCaveOutline(points).map((point) => point.map((value) => Math.round(value * 2) / 2));
      if (hasMoved) drawRoom(event, "cave", vertices);
    },
  });
}

function addPolygonVertex(event) {
  event.preventDefault();
  const vertex = snapPoint(getPoint(event));
  const isRepeat = [polygonVertices[0], polygonVertices.at(-1)].some((other) => other && !getDistance(other, vertex));
  if (!isRepeat) polygonVertices.push(vertex);
  else if (polygonVertices.length > 2) drawRoom(event, "polygon", polygonVertices.splice(0));
  if (polygonVertices.length) drawPreview("polygon", [...polygonVertices, vertex]);
}

export function cancelGesture() {
  const hadVertices = polygonVertices.length > 0;
  polygonVertices = [];
  drawOverlay("editor-preview");
  return hadVertices;
}

export function handlePointerMove(event) {
  if (polygonVertices.length) drawPreview("polygon", [...polygonVertices, snapPoint(getPoint(event))]);
}

export function handlePointerDown(event) {
  const [tool, handleName, room] = [getTool(), event.target.dataset.handle, findRoomAt(event)];
  // A finger on a room that is not selected pans, since a dense map has no empty ground.
  const isPan = tool === "select" && event.pointerType === "touch" && room?.dataset.roomId !== getSelection().area;
  if (tool === "polygon" && (polygonVertices.length || !(room || handleName))) addPolygonVertex(event);
  else if (handleName && tool === "select") dragHandle(event, HANDLES[handleName]);
  else if (room && !isPan) dragRoom(event, room);
  else if (tool === "rectangle" || tool === "circle") dragBox(event, tool === "circle" ? "ellipse" : "polygon");
  else if (tool === "cave") dragCave(event);
}

export function handleArrowKey([dx, dy], isResize) {
  const { kind, area } = getSelection();
  if (kind === "room") transformRoom(area, isResize ? [0, 0, dx, dy] : [dx, dy, dx, dy]);
}
