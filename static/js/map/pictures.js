// Gives each picture of a map its URL, at a resolution that the screen can show.
const SCALES = [1, 2, 3, 4, 6, 8, 12, 16]; // as in campaigns/views/images/responses.py
const ROOT_URL = location.pathname.split("/", 3).join("/"); // /c/ID or /p/CODE
// A picture keeps the largest scale that it was loaded at, which is in the browser's cache.
const scalesByPath = new Map();

/** `viewScale` is in CSS pixels per map unit. */
export function loadPictures(svg, viewScale) {
  const screenScale = SCALES.find((scale) => scale * 1.15 >= viewScale * devicePixelRatio) ?? SCALES[SCALES.length - 1];
  for (const image of svg.querySelectorAll("[data-picture]")) {
    const path = image.dataset.picture;
    scalesByPath.set(path, Math.max(screenScale, scalesByPath.get(path) ?? 0));
    const url = `${ROOT_URL}/${path}?scale=${scalesByPath.get(path)}`;
    if (image.getAttribute("href") !== url) image.setAttribute("href", url);
  }
}
