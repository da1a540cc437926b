// Lists text that was typed for a turn which has since ended, so that the GM can still send, keep or discard it.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { getFieldKey, getStorageKey } from "../extensions/drafts.js";

// The key of such a draft is "turn:ID:LABEL".
const KEY_PREFIX = getStorageKey("turn:");
const list = document.getElementById("unsent-text");
const template = document.getElementById("unsent-text-template");

function createItem(key) {
  const item = template.content.firstElementChild.cloneNode(true);
  const text = localStorage.getItem(key);
  item.dataset.storageKey = key;
  item.querySelector("[data-label]").textContent = key.slice(KEY_PREFIX.length).replace(/^[^:]*:/, "");
  item.querySelector("[data-text]").textContent = text;
  item.elements.text.value = text;
  return item;
}

function renderUnsentText() {
  const fieldKeys = [...document.querySelectorAll("textarea[data-draft], input[data-draft]")].map(getFieldKey);
  const keys = Object.keys(localStorage).filter(
    (key) => key.startsWith(KEY_PREFIX) && !fieldKeys.includes(key) && localStorage.getItem(key).trim(),
  );
  list.replaceChildren(...keys.sort().map(createItem));
  htmx.process(list);
}

function removeItem(element) {
  localStorage.removeItem(element.closest("[data-storage-key]").dataset.storageKey);
  renderUnsentText();
}

htmx.registerExtension("unsent-text", {
  htmx_after_request(_element, { ctx }) {
    if (ctx.response.status < 400 && ctx.triggerElement.closest("[data-storage-key]")) removeItem(ctx.triggerElement);
  },
});

list.addEventListener("click", ({ target }) => {
  if (target.closest("[data-discard]")) removeItem(target);
});
document.addEventListener("console-updated", renderUnsentText);
renderUnsentText();
