// Modal dialogs. A swap into #dialog-content opens the shared dialog, and the "close-dialog" event closes any.
import htmx from "../../vendor/htmx/htmx.esm.min.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 24;
let previousClick = null;
let pointerDownTarget = null;

const findOpenDialog = () => document.querySelector("dialog[open]");

export function closeDialog() {
  findOpenDialog()?.close();
}

export function openDialog(dialog) {
  dialog.ariaLabel = dialog.querySelector("h1, h2")?.textContent.trim() ?? "Dialog";
  if (dialog.open) return;
  closeDialog();
  dialog.showModal();
  if (!dialog.querySelector("[autofocus]")) dialog.firstElementChild.focus({ preventScroll: true });
}

htmx.registerExtension("dialogs", {
  htmx_after_settle(target) {
    if (target.id === "dialog-content") openDialog(target.closest("dialog"));
  },
});

// The second half of a double click must not land on a dialog that the first half opened, or under one that it closed.
function suppressClickThrough(event) {
  if (!event.detail) return;
  const { timeStamp, clientX, clientY } = event;
  const dialog = findOpenDialog();
  const isClickThrough =
    previousClick &&
    previousClick.dialog !== dialog &&
    timeStamp - previousClick.timeStamp < DOUBLE_CLICK_MS &&
    Math.hypot(clientX - previousClick.clientX, clientY - previousClick.clientY) < DOUBLE_CLICK_PX;
  previousClick = { dialog, timeStamp, clientX, clientY };
  if (!isClickThrough) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", suppressClickThrough, { capture: true });
document.addEventListener("close-dialog", closeDialog);
document.addEventListener("pointerdown", ({ target }) => {
  pointerDownTarget = target;
});
document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open-dialog]");
  // A text selection that ends over the backdrop is not a click on it.
  const isBackdropClick = target.matches("dialog") && target === pointerDownTarget;
  if (opener) openDialog(document.getElementById(opener.dataset.openDialog));
  else if (isBackdropClick || target.closest("[data-close-dialog]")) target.closest("dialog")?.close();
});
