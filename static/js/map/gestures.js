// Turns pointer, wheel and keyboard input on a map's frame into pans, zooms and selections.
const DRAG_THRESHOLD_PIXELS = 6;
const KEY_STEP_PIXELS = 60;
const KEY_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_FACTORS = { "+": 1.25, "=": 1.25, "-": 0.8, "zoom-in": 1.4, "zoom-out": 1 / 1.4 };

const computeDistance = (first, second) => Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);

/** Listens on the document, so that a swap of the frame loses no listener. `findMap` maps an element to its map. */
export function listenForGestures(findMap) {
  const pointers = new Map();
  let activeMap = null;
  let isTap = false;
  let isToolDrag = false;

  document.addEventListener("pointerdown", (event) => {
    const map = findMap(event.target);
    isTap = Boolean(map) && !event.defaultPrevented && pointers.size === 0;
    if (!map || event.button > 1 || event.target.closest("button")) return;
    // A touch that an editor tool has taken is tracked too, because a second touch turns it into a pinch.
    if (event.defaultPrevented && event.pointerType !== "touch") return;
    isToolDrag = event.defaultPrevented;
    activeMap = map;
    pointers.set(event.pointerId, event);
  });

  document.addEventListener("pointermove", (event) => {
    const previous = pointers.get(event.pointerId);
    if (!previous) {
      if (event.pointerType === "mouse") findMap(event.target)?.highlightHex(event);
      return;
    }
    if (isTap && computeDistance(previous, event) < DRAG_THRESHOLD_PIXELS) return;
    isTap = false;
    pointers.set(event.pointerId, event);
    if (isToolDrag) return;
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const factor = (computeDistance(event, other) || 1) / (computeDistance(previous, other) || 1);
      activeMap.zoomBy(factor, activeMap.toMapPoint(other));
    }
    // Each of two fingers moves the point between them half as far.
    const share = other ? 0.5 : 1;
    activeMap.panBy((previous.clientX - event.clientX) * share, (previous.clientY - event.clientY) * share);
  });

  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }

  document.addEventListener("click", (event) => {
    const map = findMap(event.target);
    const control = map && event.target.closest("[data-map-control]")?.dataset.mapControl;
    if (control === "recentre") map.recentre();
    else if (control) map.zoomBy(ZOOM_FACTORS[control]);
    else if (map && isTap && !event.target.closest("button, a")) map.select(map.toMapPoint(event), event.target);
  });

  // Capturing, so that the keys of a focused map take precedence over the page's shortcuts.
  document.addEventListener(
    "keydown",
    (event) => {
      const map = event.target.matches?.(".map-frame") && findMap(event.target);
      if (!map || event.ctrlKey || event.metaKey || event.altKey) return;
      // A click focuses the frame too, and must not take Enter, plus or minus from the page.
      if (!map.hasKeyboardFocus && !KEY_DIRECTIONS[event.key]) return;
      if (KEY_DIRECTIONS[event.key]) map.panBy(...KEY_DIRECTIONS[event.key].map((sign) => sign * KEY_STEP_PIXELS));
      else if (ZOOM_FACTORS[event.key]) map.zoomBy(ZOOM_FACTORS[event.key]);
      else if (event.key === "Home") map.recentre();
      else if (event.key === "Enter") map.selectCentre();
      else return;
      map.hasKeyboardFocus = true;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );

  document.addEventListener("keyup", (event) => {
    const map = event.key === "Tab" && findMap(event.target);
    if (map) map.hasKeyboardFocus = true;
  });
  document.addEventListener("pointerup", () => {
    if (activeMap) activeMap.hasKeyboardFocus = false;
  });
}

/** A wheel listener that cancels scrolling must not be on the document, where it would slow every scroll. */
export function listenForWheel(frame, map) {
  frame.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 3 : 1);
      map.zoomBy(Math.exp(-Math.max(-0.25, Math.min(0.25, pixels / 300))), map.toMapPoint(event));
    },
    { passive: false },
  );
}
