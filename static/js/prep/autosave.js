// Saves each field of a `<form data-autosave="URL">` as it is typed. The protocol is in campaigns/views/prep/rows.py.

import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { clientId, refreshCsrfToken } from "../extensions/requests.js";
import { adoptStoredEdits, deleteEdit, getEdit, listEdits, storeEdit } from "./edit-store.js";
import { findField, readValue, renderDetachedEdit, renderRejection, writeValue } from "./field-controls.js";

const TYPING_DELAY_MS = 400;
const RETRY_DELAY_MS = 2000;
const REQUEST_TIMEOUT_MS = 15000;
const MAX_KEEPALIVE_BYTES = 30000;

let timerId;
let synchronization = Promise.resolve();
let failureMessage = "";
const initializedForms = new WeakSet();

const listUnsentEdits = () => listEdits().filter((edit) => !edit.rejection);

class SignedOutError extends Error {}

async function postFields(url, body) {
  const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
  const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  // `keepalive` lets the request outlive the page, but only with a small body.
  const keepalive = body.toString().length < MAX_KEEPALIVE_BYTES;
  const response = await fetch(url, { method: "POST", body, headers, signal, keepalive, redirect: "manual" });
  if (response.status === 403) await refreshCsrfToken();
  if (response.type === "opaqueredirect" || response.status === 403) throw new SignedOutError();
  return response;
}

function renderStatus() {
  const rejectedEdit = listEdits().find((edit) => edit.rejection);
  let [state, text] = listUnsentEdits().length ? ["saving", "Saving…"] : ["saved", "Saved"];
  if (state === "saving" && failureMessage) [state, text] = ["failed", failureMessage];
  else if (rejectedEdit) [state, text] = ["failed", `Not saved: ${rejectedEdit.label}`];
  for (const status of document.querySelectorAll("[data-save-status]")) {
    if (status.textContent === text && status.dataset.saveStatus === state) continue;
    status.dataset.saveStatus = state;
    status.textContent = text;
  }
  const detachedEdit = listEdits().find((edit) => edit.rejection && !findField(edit.url, edit.fieldName));
  renderDetachedEdit(detachedEdit, () => {
    deleteEdit(detachedEdit);
    renderStatus();
  });
}

function buildRequestBody(url, edits) {
  const body = new URLSearchParams({ client_id: clientId });
  for (const field of document.querySelectorAll(`form[data-autosave="${url}"] [data-field]`)) {
    body.set(`version.${field.dataset.field}`, field.dataset.version);
  }
  for (const edit of edits) {
    // A value whose response was lost is repeated first. A newer value would conflict with it, if it was stored.
    edit.sentValue ??= edit.value;
    storeEdit(edit);
    body.append("field", edit.fieldName);
    body.set(`version.${edit.fieldName}`, edit.version);
    for (const value of [edit.sentValue].flat()) body.append(edit.fieldName, value);
  }
  return body;
}

function applyResult(url, sentEdits, { fields, rejections }) {
  for (const [fieldName, { value, version }] of Object.entries(fields)) {
    const field = findField(url, fieldName);
    if (field && !getEdit(url, fieldName)) {
      writeValue(field, value);
      field.dataset.version = version;
    }
  }
  for (const edit of sentEdits) {
    const field = findField(url, edit.fieldName);
    const rejection = rejections[edit.fieldName];
    const isLatestValue = JSON.stringify(edit.sentValue) === JSON.stringify(edit.value);
    edit.sentValue = undefined;
    edit.rejection = isLatestValue ? rejection : undefined;
    if (!rejection) edit.version = fields[edit.fieldName]?.version ?? edit.version;
    if (isLatestValue && !rejection) deleteEdit(edit);
    else storeEdit(edit);
    if (field) {
      // The server may have normalized the value, as when it fits an empty die to the rows.
      const storedState = isLatestValue && !rejection && fields[edit.fieldName];
      if (storedState && !field.contains(document.activeElement)) writeValue(field, storedState.value);
      field.dataset.version = edit.version;
      renderRejection(field, edit.rejection);
    }
  }
}

/** Send the unsent edits of the row at `url`, and take in the fields that were changed elsewhere. */
async function synchronizeRow(url) {
  const edits = listUnsentEdits().filter((edit) => edit.url === url);
  const response = await postFields(url, buildRequestBody(url, edits));
  if ([400, 404, 413, 500].includes(response.status)) {
    const message = `The server refused this value (HTTP ${response.status}).`;
    const rejections = Object.fromEntries(edits.map((edit) => [edit.fieldName, { message }]));
    applyResult(url, edits, { fields: {}, rejections });
    return;
  }
  const result = await response.json();
  applyResult(url, edits, result);
  htmx.trigger(document.body, "autosave:saved", { url, fieldNames: Object.keys(result.fields) });
}

/** Send every unsent edit, and refresh the rows at `refreshUrls`. A failure is retried later. */
function flushEdits(refreshUrls = []) {
  clearTimeout(timerId);
  synchronization = synchronization.then(async () => {
    try {
      for (const url of new Set([...listUnsentEdits().map((edit) => edit.url), ...refreshUrls])) {
        await synchronizeRow(url);
      }
      failureMessage = "";
    } catch (error) {
      failureMessage =
        error instanceof SignedOutError
          ? "Signed out. Your text is kept: sign in again in another tab."
          : "Not saved yet. Your text is kept; trying again…";
    }
    if (listUnsentEdits().length) scheduleFlush(failureMessage ? RETRY_DELAY_MS : TYPING_DELAY_MS);
    renderStatus();
  });
  return synchronization;
}

function refreshForms() {
  return flushEdits([...document.querySelectorAll("form[data-autosave]")].map((form) => form.dataset.autosave));
}

function scheduleFlush(delayMs) {
  clearTimeout(timerId);
  timerId = setTimeout(flushEdits, delayMs);
}

function recordEdit(field, delayMs) {
  const { autosave: url, pageUrl, title } = field.closest("form").dataset;
  const { field: fieldName, version, label } = field.dataset;
  const edit = getEdit(url, fieldName) ?? { url, fieldName, version, pageUrl, label: `${label} (${title})` };
  storeEdit(Object.assign(edit, { value: readValue(field), rejection: undefined }));
  scheduleFlush(delayMs);
  renderStatus();
}

function resolveRejection(field, resolution) {
  const url = field.closest("form").dataset.autosave;
  const edit = getEdit(url, field.dataset.field);
  // A rejection by HTTP status has no state, which the refresh below then fetches.
  const { value: storedValue = "", version = "" } = edit.rejection;
  deleteEdit(edit);
  field.dataset.version = version;
  renderRejection(field, undefined);
  writeValue(field, { stored: storedValue, local: edit.value, both: `${storedValue}\n\n${edit.value}` }[resolution]);
  if (resolution === "stored") refreshForms();
  else recordEdit(field, 0);
  field.querySelector("input, select, textarea").focus();
  renderStatus();
}

function initializeForms() {
  for (const form of document.querySelectorAll("form[data-autosave]")) {
    if (initializedForms.has(form)) continue;
    initializedForms.add(form);
    for (const edit of listEdits().filter(({ url }) => url === form.dataset.autosave)) {
      const field = findField(edit.url, edit.fieldName);
      if (!field) continue;
      writeValue(field, edit.value);
      renderRejection(field, edit.rejection);
      field.closest("details")?.setAttribute("open", "");
    }
  }
  renderStatus();
}

// A request from inside [data-after-save] waits for unsent edits, so that its response includes them.
htmx.registerExtension("autosave", {
  htmx_config_request(element, { ctx }) {
    if (!element.closest("[data-after-save]")) return;
    const sendRequest = ctx.fetch ?? fetch;
    ctx.fetch = (url, request) => flushEdits().then(() => sendRequest(url, request));
  },
});

// Undo can change anything on the page. A page that updates itself cancels this event.
addEventListener("prep:history", (event) => event.defaultPrevented || location.reload());
document.addEventListener("input", ({ target }) => {
  const field = target.closest("form[data-autosave] [data-field]");
  if (field) recordEdit(field, target.matches("select, [type=checkbox]") ? 0 : TYPING_DELAY_MS);
});
document.addEventListener("focusout", () => listUnsentEdits().length && scheduleFlush(0));
document.addEventListener("click", async ({ target }) => {
  const resolution = target.dataset.resolution;
  if (!resolution) return;
  const field = target.closest("[data-field]");
  // Typing since the rejection has cleared it, so the server is asked again first.
  await flushEdits();
  if (getEdit(field.closest("form").dataset.autosave, field.dataset.field)?.rejection) {
    resolveRejection(field, resolution);
  }
});
document.addEventListener("submit", (event) => {
  if (!event.target.matches("form[data-autosave]")) return;
  event.preventDefault();
  flushEdits();
});
document.addEventListener("visibilitychange", () => (document.hidden ? flushEdits() : refreshForms()));
window.addEventListener("beforeunload", (event) => {
  if (listEdits().some((edit) => edit.isVolatile)) event.preventDefault();
});

adoptStoredEdits();
new MutationObserver(initializeForms).observe(document.body, { childList: true, subtree: true });
initializeForms();
flushEdits();
