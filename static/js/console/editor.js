// Prep's autosaving form, shown in place of the key.
import { closeDialog } from "../extensions/dialogs.js";

const editor = document.getElementById("key-editor");

function closeEditor() {
  editor.replaceChildren();
}

editor.addEventListener("htmx:after:settle", () => {
  closeDialog();
  const field = editor.querySelector("form :is(input:not([type=hidden]), textarea)");
  if (!field || editor.querySelector("form").contains(document.activeElement)) return;
  field.focus();
  if (/^Room \d+$/.test(field.value)) field.select();
});
editor.addEventListener("click", ({ target }) => {
  if (target.closest("[data-close-editor]")) closeEditor();
});
editor.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") closeEditor();
});
