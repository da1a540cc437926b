// The server pushes a small window of a large map. This requests other windows when the view leaves it.
const INK_DURATION_MS = 900;
const MAX_ANIMATED_AREA_COUNT = 6;

export function parseBox(text) {
  const [x, y, width, height] = text.split(" ").map(Number);
  return { x, y, width, height };
}

export function containsBox(outer, inner) {
  const tolerance = 1;
  return (
    inner.x >= outer.x - tolerance &&
    inner.y >= outer.y - tolerance &&
    inner.x + inner.width <= outer.x + outer.width + tolerance &&
    inner.y + inner.height <= outer.y + outer.height + tolerance
  );
}

const getWindow = (scene) => (scene.dataset.window ? parseBox(scene.dataset.window) : null);
const getAreaElements = (scene) => Array.from(scene.querySelectorAll("[data-area]"));

export class SceneLoader {
  /** `onChange` is called after this object has changed the SVG. */
  constructor(onChange) {
    this.onChange = onChange;
    this.requestNumber = 0;
    this.requestedBox = null;
    this.loadedMarkup = null;
    this.knownAreas = new Set();
    this.newAreas = [];
  }

  get scene() {
    return this.svg.querySelector(".map-scene");
  }

  /** Takes over markup that the server has pushed. */
  accept(svg, sourceUrl, isSameMap) {
    Object.assign(this, { svg, sourceUrl, requestedBox: null });
    this.requestNumber += 1;
    this.pushedWindow = getWindow(this.scene);
    if (!isSameMap) this.knownAreas.clear();
    this.newAreas = getAreaElements(this.scene).filter((element) => !this.knownAreas.has(element.dataset.area));
    for (const element of this.newAreas) this.knownAreas.add(element.dataset.area);
    if (!isSameMap || !this.pushedWindow) this.loadedMarkup = null;
    this.isPushed = true;
  }

  /** Ensures that `visibleBox` is drawn, by requesting the larger `box` if it is not. */
  cover(visibleBox, box) {
    const window = getWindow(this.scene);
    const wasPushed = this.isPushed;
    this.isPushed = false;
    if (!window || !this.sourceUrl || containsBox(window, visibleBox)) {
      if (wasPushed) this.loadedMarkup = null;
      return;
    }
    if (this.requestedBox && containsBox(this.requestedBox, visibleBox)) return;
    // The previous window stands in until the reply, so that the map does not flash to the pushed one.
    const pushedMarkup = wasPushed && this.loadedMarkup ? this.scene.outerHTML : null;
    if (pushedMarkup) this.replaceScene(this.loadedMarkup);
    this.load(box, pushedMarkup);
  }

  async load({ x, y, width, height }, fallbackMarkup = null) {
    this.requestNumber += 1;
    const requestNumber = this.requestNumber;
    this.requestedBox = { x, y, width, height };
    const url = new URL(this.sourceUrl, location.href);
    for (const [name, value] of new URLSearchParams(this.svg.dataset.query)) {
      if (!url.searchParams.has(name)) url.searchParams.set(name, value);
    }
    url.searchParams.set("box", [x, y, width, height].map(Math.round).join(","));
    const markup = await fetch(url, { redirect: "error" })
      .then((response) => (response.ok ? response.text() : null))
      .catch(() => null);
    if (requestNumber !== this.requestNumber) return;
    this.loadedMarkup = markup;
    if (!markup) this.requestedBox = null;
    if (markup || fallbackMarkup) this.replaceScene(markup || fallbackMarkup);
  }

  replaceScene(markup) {
    this.scene.outerHTML = markup;
    this.onChange();
  }

  /** Draws the walls of each room that the latest push added, then fades its floor in. */
  animateNewAreas() {
    if (this.newAreas.length > MAX_ANIMATED_AREA_COUNT) return;
    for (const area of this.newAreas.filter((element) => element.isConnected && element.firstChild)) {
      const [wall, floor] = area.children;
      const length = wall.getTotalLength();
      const options = { duration: INK_DURATION_MS, easing: "ease-out" };
      wall.animate({ strokeDasharray: [`0 ${length}`, `${length} 0`], fillOpacity: [0, 0, 1] }, options);
      floor.animate({ opacity: [0, 0.3, 1] }, options);
    }
  }
}
