// Shows what the players were told in the area that they tap. Like the screen, it must run in Chromium 85.
const panel = document.getElementById("area");
let latestReference;

async function showArea(reference) {
  latestReference = reference;
  const response = await fetch(`${panel.dataset.source}?area=${encodeURIComponent(reference)}`).catch(() => null);
  const html = response?.ok ? await response.text() : null;
  if (reference !== latestReference) return;
  if (html) panel.innerHTML = html;
  else if (response?.status === 404) panel.textContent = "The party knows nothing of this place.";
  else panel.textContent = "Crawl cannot be reached. Tap again to retry.";
  for (const shape of document.querySelectorAll("[data-area]")) {
    shape.classList.toggle("is-selected", shape.dataset.area === reference);
  }
  panel.scrollIntoView({ block: "nearest" });
}

document.addEventListener("map:select", ({ detail }) => {
  const reference = detail.area ?? (detail.column == null ? null : `${detail.column}_${detail.row}`);
  if (reference) showArea(reference);
});

document.querySelector(".atlas-areas").addEventListener("click", (event) => {
  const link = event.target.closest("[data-reference]");
  if (!link) return;
  event.preventDefault();
  showArea(link.dataset.reference);
});
