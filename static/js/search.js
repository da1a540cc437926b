// The search box. The server finds rows; actions are the console's own buttons, so that none can be missing.
import { closeDialog } from "./extensions/dialogs.js";

const MAX_ACTION_COUNT = 6;
const ACTION_SELECTOR =
  "#console :is(button, a.button):not(:disabled, [data-no-search], [data-no-search] *, [data-close-dialog])";
const dialog = document.getElementById("search-dialog");
const form = dialog.querySelector("form");
const { query: input, scope: scopeInput } = form.elements;
const actionList = document.getElementById("search-actions");
const rowList = document.getElementById("search-rows");
let isEnterPending = false;

const normalizeText = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const getLabel = (control) =>
  control.ariaLabel ??
  (control.querySelector("span > bdi:first-child") ?? control.querySelector("span") ?? control).textContent.trim();
const findResults = () => [...dialog.querySelectorAll(".search-result")];

function createActionResult(control) {
  const result = document.getElementById("search-action-template").content.firstElementChild.cloneNode(true);
  result.querySelector("[data-title]").textContent = getLabel(control);
  result.querySelector("[data-detail]").textContent = control.title;
  const hint = control.querySelector("kbd");
  // A shortcut that works only inside its dialog would mislead here.
  if (hint && (!control.closest("dialog") || control.closest("[data-global-shortcuts]"))) {
    result.append(hint.cloneNode(true));
  }
  result.addEventListener("click", () => {
    closeDialog();
    control.click();
  });
  return result;
}

function renderActions() {
  const words = normalizeText(input.value).split(/\s+/).filter(Boolean);
  const controls = words.length && !scopeInput.value ? [...document.querySelectorAll(ACTION_SELECTOR)] : [];
  const matches = controls.filter((control) => {
    const text = ` ${normalizeText(`${getLabel(control)} ${control.title}`)}`;
    return words.every((word) => text.includes(` ${word}`));
  });
  const uniqueMatches = [...new Map(matches.reverse().map((control) => [getLabel(control), control])).values()];
  uniqueMatches.sort((first, second) => getLabel(first).length - getLabel(second).length);
  actionList.replaceChildren(...uniqueMatches.slice(0, MAX_ACTION_COUNT).map(createActionResult));
}

function activateFirstResult() {
  // Rows that are still on their way would replace the ones for an earlier query.
  isEnterPending = !actionList.children.length && rowList.firstElementChild?.dataset.query !== input.value;
  if (!isEnterPending) findResults()[0]?.click();
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-open-dialog=search-dialog]");
  if (!opener) return;
  input.value = "";
  input.placeholder = opener.dataset.placeholder;
  scopeInput.value = opener.dataset.scope ?? "";
  rowList.replaceChildren();
  input.dispatchEvent(new Event("input", { bubbles: true }));
});

input.addEventListener("input", () => {
  isEnterPending = false;
  renderActions();
});
rowList.addEventListener("htmx:after:settle", () => {
  // htmx initializes the new results after this event.
  if (isEnterPending) setTimeout(activateFirstResult);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  activateFirstResult();
});
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [input, ...findResults()];
  stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
});
