// A classic script, so that it runs before the first paint and a light page never flashes dark.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "dark";

document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-theme-switch]")) return;
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
});
