// Nobody scrolls a TV, so text that overflows is laid out as CSS columns, and one column is shown at a time.
const PAGE_DURATION_MS = 15000;
// The first that needs one page is used: larger text, normal text, or without what the players have already read.
const DENSITIES = ["spacious", "normal", "essential"];

export function createPager(viewport, pageButton) {
  let pageIndex = 0;
  let timer;

  const getPageWidth = () => viewport.clientWidth + (Number.parseFloat(getComputedStyle(viewport).columnGap) || 0);

  const getPageCount = () => Math.max(1, Math.ceil((viewport.scrollWidth - 1) / getPageWidth()));

  function showPage(index) {
    const pageCount = getPageCount();
    pageIndex = index < pageCount ? index : 0;
    viewport.scrollLeft = pageIndex * getPageWidth();
    pageButton.hidden = pageCount === 1;
    pageButton.firstElementChild.textContent = `${pageIndex + 1} of ${pageCount}`;
    clearTimeout(timer);
    if (pageCount > 1) timer = setTimeout(() => showPage(pageIndex + 1), PAGE_DURATION_MS);
  }

  /** Show the page on which `element` begins. With no `element`, keep the current page. */
  function showElement(element) {
    for (const density of DENSITIES) {
      viewport.dataset.density = density;
      if (getPageCount() === 1) break;
    }
    const rectangle = element?.getClientRects()[0];
    if (!rectangle) return showPage(pageIndex);
    const offset = rectangle.left - viewport.getBoundingClientRect().left + viewport.scrollLeft;
    showPage(Math.floor((offset + 1) / getPageWidth()));
  }

  pageButton.addEventListener("click", () => showPage(pageIndex + 1));
  return { showElement };
}
