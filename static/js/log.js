// The log's pages: local times and keyboard shortcuts.
const TIME_FORMAT = new Intl.DateTimeFormat([], { timeStyle: "short" });
const DATE_TIME_FORMAT = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
const searchForm = document.querySelector(".log-search");

// The server renders UTC, because only the browser knows the reader's time zone.
function localizeTimes() {
  for (const element of document.querySelectorAll("time[datetime]")) {
    const format = "timeOnly" in element.dataset ? TIME_FORMAT : DATE_TIME_FORMAT;
    element.textContent = format.format(new Date(element.dateTime));
  }
}

document.addEventListener("keydown", (event) => {
  const editor = event.target.closest(".entry-editor");
  // On the GM's pages this key opens the search of everything.
  const searchBox = !document.querySelector('[data-shortcut="/"]') && searchForm?.elements.q;
  if (editor && event.key === "Escape") {
    editor.querySelector("[data-cancel]")?.click();
  } else if (editor?.matches("form") && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    editor.requestSubmit();
  } else if (searchBox && event.key === "/" && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    searchBox.select();
  }
});

// The search is kept in the URL, so that it can be bookmarked or sent.
searchForm?.addEventListener("input", () => {
  const url = new URL(searchForm.action);
  url.search = new URLSearchParams([...new FormData(searchForm)].filter(([, value]) => value));
  history.replaceState(null, "", url);
});

// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent over plain HTTP on a LAN.
document.cookie = `crawl_time_zone=${DATE_TIME_FORMAT.resolvedOptions().timeZone}; path=/; samesite=lax`;
document.addEventListener("htmx:after:settle", localizeTimes);
localizeTimes();
document.querySelector(".log-entry[aria-current]")?.scrollIntoView({ block: "nearest" });
