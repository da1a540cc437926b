// The view of one map. During a gesture the drawn SVG is only transformed, on the compositor; it is repainted when
// the gesture pauses or nears the edge of what is drawn.
import { listenForWheel } from "./gestures.js";
import { findHex, getHexCentre, getHexPath } from "./hexes.js";
import { loadPictures } from "./pictures.js";
import { containsBox, parseBox, SceneLoader } from "./scene.js";

const OVERSCAN = 1.5; // the size of .map-live relative to its frame
const LEGIBLE_SCALE_PER_FONT_PIXEL = 0.115; // makes a room's name about 0.8 times the frame's font size
const MAX_HOME_ZOOM = 2; // relative to the legible scale
const MAX_SCALE = 16;
const MIN_HATCHED_SCALE = 0.9; // below this, hatching and the grid blur to a tint but are still slow to paint
const MAX_VIEW_SIZE = 6600; // map units; with its overscan, within MAX_WINDOW_SIZE of campaigns/maps/query.py
const REPAINT_DELAY_MS = 160;
const GLIDE_DURATION_MS = 350;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const createSvgElement = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
const allowsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

export class MapViewport {
  constructor() {
    this.frame = null;
    this.size = { width: 0, height: 0 };
    this.view = null; // the centre in map units, and the scale in pixels per unit
    this.paintedView = null;
    this.isZoomed = false;
    this.isPanned = false;
    this.hasKeyboardFocus = false;
    this.overlay = createSvgElement("g");
    this.hover = createSvgElement("path");
    this.hover.setAttribute("class", "map-hover");
    this.loader = new SceneLoader(() => {
      loadPictures(this.svg, this.scale);
      this.mutationObserver.takeRecords();
    });
    this.mutationObserver = new MutationObserver((records) => {
      if (records.some(({ target }) => this.isServerMarkup(target))) this.refresh();
    });
    this.resizeObserver = new ResizeObserver(() => {
      this.measureFrame();
      if (!this.size.height || !this.svg) return;
      if (!this.view || !(this.isZoomed || this.isPanned)) this.view = this.computeHomeView();
      this.paint();
    });
  }

  get scale() {
    return this.view.scale;
  }

  get isPointy() {
    return this.svg.dataset.grid === "pointy";
  }

  isServerMarkup(node) {
    return node !== this.hover && !this.overlay.contains(node) && this.frame.contains(node);
  }

  attach(frame) {
    if (frame === this.frame) return;
    this.frame = frame;
    this.resizeObserver.disconnect();
    this.resizeObserver.observe(frame);
    this.mutationObserver.disconnect();
    // A morph resets these attributes to the server's values.
    const attributeFilter = ["viewBox", "data-focus", "data-query", "data-bounds", "d", "x", "y", "href"];
    this.mutationObserver.observe(frame, { childList: true, subtree: true, attributeFilter });
    listenForWheel(frame, this);
    this.refresh();
  }

  measureFrame() {
    this.size = { width: this.frame.clientWidth, height: this.frame.clientHeight };
    this.legibleScale = Number.parseFloat(getComputedStyle(this.frame).fontSize) * LEGIBLE_SCALE_PER_FONT_PIXEL;
  }

  /** Follows the party if it has moved, and otherwise keeps the view. */
  refresh() {
    this.svg = this.frame.querySelector(".map-live");
    if (!this.svg) return;
    const { query, focus, bounds } = this.svg.dataset;
    const identity = `${this.frame.dataset.source}&${query}`.replace(/[?&]area=[^&]*/g, "");
    const isSameMap = identity === this.identity;
    this.loader.accept(this.svg, this.frame.dataset.source, isSameMap);
    this.svg.append(this.hover, this.overlay);
    if (!this.size.height) this.measureFrame();
    const previousView = this.view;
    if (!isSameMap) this.isZoomed = false;
    // An overview is an editor's or a reader's map, which must stay still while its content changes.
    const isFollowing = !("overview" in this.svg.dataset);
    const hasMoved = focus !== this.focus || (bounds !== this.bounds && !this.isPanned && !this.isZoomed);
    if (!isSameMap || !this.view || (isFollowing && hasMoved)) {
      this.isPanned = false;
      this.view = this.size.height ? this.computeHomeView() : null;
    }
    Object.assign(this, { identity, focus, bounds });
    this.paint();
    if (!allowsMotion() || !isSameMap) return;
    this.loader.animateNewAreas();
    if (previousView && this.view && previousView !== this.view) this.glideFrom(previousView);
  }

  /** Frames the whole map while its labels stay legible, and otherwise centres on the focus. */
  computeHomeView() {
    const { width, height } = this.size;
    const bounds = parseBox(this.svg.dataset.bounds);
    const [x, y] = this.svg.dataset.focus.split(" ").map(Number);
    if (this.isZoomed) return { x, y, scale: this.view.scale };
    const window = this.loader.pushedWindow;
    const fittingScale = Math.min(width / bounds.width, height / bounds.height, this.legibleScale * MAX_HOME_ZOOM);
    let scale = Math.max(fittingScale, "overview" in this.svg.dataset ? this.getMinScale() : this.legibleScale);
    // Showing no more than was pushed means that following the party requests nothing.
    if (window && !("overview" in this.svg.dataset)) {
      scale = Math.max(scale, width / window.width, height / window.height);
      return { x, y, scale };
    }
    const fitAxis = (focus, start, length, visibleLength) =>
      length <= visibleLength + 1
        ? start + length / 2
        : clamp(focus, start + visibleLength / 2, start + length - visibleLength / 2);
    return {
      x: fitAxis(x, bounds.x, bounds.width, width / scale),
      y: fitAxis(y, bounds.y, bounds.height, height / scale),
      scale,
    };
  }

  getMinScale() {
    return Math.max(this.size.width, this.size.height) / MAX_VIEW_SIZE;
  }

  getBox({ x, y, scale }, factor = 1) {
    const [width, height] = [(this.size.width * factor) / scale, (this.size.height * factor) / scale];
    return { x: x - width / 2, y: y - height / 2, width, height };
  }

  /** Returns the transform that makes the painted SVG show `view`. */
  getTransform({ x, y, scale }) {
    const painted = this.paintedView;
    return `translate(${(painted.x - x) * scale}px, ${(painted.y - y) * scale}px) scale(${scale / painted.scale})`;
  }

  paint() {
    clearTimeout(this.repaintTimer);
    if (this.view && this.size.height) {
      this.paintedView = this.view;
      const box = this.getBox(this.view, OVERSCAN);
      this.svg.setAttribute("viewBox", `${box.x} ${box.y} ${box.width} ${box.height}`);
      this.svg.style.transform = "";
      this.svg.classList.toggle("is-distant", this.scale < MIN_HATCHED_SCALE);
      this.publishPartyPosition();
      this.loader.cover(this.getBox(this.view), box);
      loadPictures(this.svg, this.scale);
    }
    this.mutationObserver.takeRecords();
  }

  /** Sets the custom properties by which a page can position effects, such as torchlight, over the party. */
  publishPartyPosition() {
    const party = this.svg.querySelector("[data-party]");
    const { x, y, scale } = this.view;
    const [partyX, partyY] = party ? party.dataset.party.split(" ").map(Number) : [x, y];
    this.frame.style.setProperty("--party-x", `${this.size.width / 2 + (partyX - x) * scale}px`);
    this.frame.style.setProperty("--party-y", `${this.size.height / 2 + (partyY - y) * scale}px`);
    this.frame.style.setProperty("--map-scale", scale);
  }

  glideFrom(view) {
    const keyframes = [{ transform: this.getTransform(view) }, { transform: "none" }];
    this.svg.animate(keyframes, { duration: GLIDE_DURATION_MS, easing: "ease-out" });
  }

  setView(view) {
    this.view = view;
    if (this.animationFrame) return;
    this.animationFrame = requestAnimationFrame(() => {
      this.animationFrame = 0;
      if (!containsBox(this.getBox(this.paintedView, OVERSCAN), this.getBox(this.view))) return this.paint();
      this.svg.style.transform = this.getTransform(this.view);
      clearTimeout(this.repaintTimer);
      this.repaintTimer = setTimeout(() => this.paint(), REPAINT_DELAY_MS);
    });
  }

  panTo({ x, y }) {
    if (!this.view) return;
    this.isPanned = true;
    this.setView({ x, y, scale: this.scale });
  }

  panBy(dx, dy) {
    this.panTo({ x: this.view.x + dx / this.scale, y: this.view.y + dy / this.scale });
  }

  zoomBy(factor, origin = this.view) {
    const scale = clamp(this.scale * factor, this.getMinScale(), MAX_SCALE);
    const ratio = this.scale / scale;
    this.isZoomed = true;
    this.setView({
      x: origin.x + (this.view.x - origin.x) * ratio,
      y: origin.y + (this.view.y - origin.y) * ratio,
      scale,
    });
  }

  recentre() {
    this.isZoomed = false;
    this.isPanned = false;
    this.view = this.computeHomeView();
    this.paint();
  }

  /** Requests the visible part of the map again. Resolves when it has been drawn. */
  reload() {
    return this.loader.load(this.getBox(this.view, OVERSCAN));
  }

  toMapPoint({ clientX, clientY }) {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return {
      x: this.view.x + (clientX - left - width / 2) / this.scale,
      y: this.view.y + (clientY - top - height / 2) / this.scale,
    };
  }

  /** Replaces the overlay's group `className` by one element for each [tagName, attributes], and returns the group. */
  drawOverlay(className, shapes) {
    const createShape = (tagName, attributes) => {
      const element = createSvgElement(tagName);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    const group = createShape("g", { class: className });
    group.append(...shapes.map((shape) => createShape(...shape)));
    const previousGroup = this.overlay.querySelector(`.${className}`);
    if (previousGroup) previousGroup.replaceWith(group);
    else this.overlay.append(group);
    return group;
  }

  findHex(point) {
    return findHex(point, this.isPointy);
  }

  getHexCentre(hex) {
    return getHexCentre(hex, this.isPointy);
  }

  getHexPath(hex) {
    return getHexPath(hex, this.isPointy);
  }

  highlightHex(event) {
    const path = this.svg.dataset.grid && this.view ? this.getHexPath(this.findHex(this.toMapPoint(event))) : "";
    if (path !== this.hover.getAttribute("d")) this.hover.setAttribute("d", path);
  }

  select(point, target) {
    const hex = this.svg.dataset.grid ? this.findHex(point) : null;
    const detail = {
      area: hex ? `${hex.column}_${hex.row}` : target.closest("[data-area]")?.dataset.area,
      exitId: target.closest("[data-exit-id]")?.dataset.exitId,
      layerId: target.closest("[data-layer-id]")?.dataset.layerId,
      ...hex,
      x: Math.round(point.x),
      y: Math.round(point.y),
      target,
    };
    this.frame.dispatchEvent(new CustomEvent("map:select", { bubbles: true, detail }));
  }

  selectCentre() {
    this.paint();
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    this.select(this.view, document.elementFromPoint(left + width / 2, top + height / 2) ?? this.svg);
  }
}
