document.getElementById("print-map")?.addEventListener("click", () => window.print());
