// The editor's form is swapped whole, so every listener is on the document.

document.addEventListener("input", ({ target }) => {
  target.removeAttribute("aria-invalid");
  document.querySelector("#editor header .success")?.remove();
  // The file or the pasted text, whichever came last, is imported.
  if (target.id === "toml") document.getElementById("file").value = "";
  const row = target.closest(".rule");
  if (!row || !target.name.endsWith("-name")) return;
  for (const option of document.querySelectorAll(`select[data-section="${row.dataset.sectionId}"] option`)) {
    if (option.value === row.dataset.rowId) option.textContent = target.value;
  }
});

// A sentence wraps in its textarea but is one line, so Enter submits as it does in the other fields.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches(".rule-field textarea")) return;
  event.preventDefault();
  document.getElementById("save").click();
});

document.addEventListener("submit", ({ submitter }) => {
  const [command, chapterId] = submitter?.value.split(" ") ?? [];
  if (command !== "open") return;
  history.replaceState(null, "", `?chapter=${chapterId}`);
  scrollTo(0, 0);
});
