// What follows an action's response: the notice, dialogs, focus and typed dice.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { getFieldKey } from "../extensions/drafts.js";
import { isConsoleRequest } from "./updates.js";

const notice = document.getElementById("notice");
const isTouchScreen = matchMedia("(pointer: coarse)");
const findFocusFields = () => [...document.querySelectorAll("[data-focus]")];

function focusNewField(previousIds) {
  // On a touch screen, focus raises a keyboard, which a prepared answer does not need.
  const field = findFocusFields().find(({ id, value }) => !previousIds.has(id) && !(value && isTouchScreen.matches));
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function showNotice() {
  // Everything outside a modal dialog is inert.
  (document.querySelector("dialog[open]") ?? document.getElementById("console")).append(notice);
  notice.querySelector(".primary")?.focus();
}

// The server put the suggestion in the field's default value. Typed text stays in front of it.
function applySuggestion(field, previousSuggestion) {
  const draft = localStorage.getItem(getFieldKey(field)) ?? "";
  const typedText =
    previousSuggestion && draft.endsWith(previousSuggestion) ? draft.slice(0, -previousSuggestion.length) : draft;
  field.value = `${typedText.trimEnd()} ${field.defaultValue}`.trimStart();
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (!isTouchScreen.matches) field.focus();
}

htmx.registerExtension("console-responses", {
  htmx_config_request(element, { ctx }) {
    if (!isConsoleRequest(ctx) || ctx.request.method !== "POST") return;
    ctx.isAction = true;
    ctx.dialog = element.matches("[data-repeatable], [data-keep-open] *") ? null : element.closest("dialog");
    if (element.matches("[data-suggest]")) ctx.suggestionField = element.closest(".entry").querySelector("textarea");
  },

  htmx_after_request(_element, { ctx }) {
    if (!ctx.isAction) return;
    notice.replaceChildren();
    ctx.previousFocusIds = new Set(findFocusFields().map((field) => field.id));
    ctx.previousSuggestion = ctx.suggestionField?.defaultValue;
    if (ctx.response.status >= 400) return;
    ctx.dialog?.close();
    for (const field of ctx.request.form?.querySelectorAll("[name^='dice.']") ?? []) field.value = "";
  },

  htmx_after_swap(_element, { ctx }) {
    if (!isConsoleRequest(ctx)) return;
    htmx.trigger(document.body, "console-updated");
    if (!ctx.isAction) return;
    if (ctx.response.status >= 400) showNotice();
    else if (ctx.suggestionField?.isConnected) applySuggestion(ctx.suggestionField, ctx.previousSuggestion);
    else focusNewField(ctx.previousFocusIds);
  },
});

// A response can arrive between the two halves of a double click, and the second would land on a new control.
let firstClickedControl = null;
function suppressSecondClick(event) {
  const control = event.target.closest("[hx-post]");
  if (event.detail === 1) firstClickedControl = control;
  if (event.detail < 2 || !firstClickedControl) return;
  if (control === firstClickedControl && control.matches("[data-repeatable]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener("click", suppressSecondClick, { capture: true });
document.addEventListener("click", ({ target }) => {
  if (!target.closest("#notice .primary")) notice.replaceChildren();
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") notice.replaceChildren();
});
// The "close" event does not bubble.
document.addEventListener(
  "close",
  ({ target }) => {
    if (!target.contains(notice)) return;
    notice.replaceChildren();
    document.getElementById("console").append(notice);
  },
  { capture: true },
);
