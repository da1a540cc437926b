// Keeps what is typed in localStorage until the server has accepted it. A field opts in with data-draft="KEY";
// the same attribute on a form covers all of its named fields. KEY identifies the edited row within the campaign.
import htmx from "../../vendor/htmx/htmx.esm.min.js";

const FIELD_TYPES = "textarea, select, input:not([type=hidden], [type=password], [type=file], [type=submit])";
const FIELD_SELECTOR = `:is(${FIELD_TYPES}):is([data-draft], [data-draft] [name])`;
const SUBMITTED_DRAFTS_KEY = "submitted-drafts";
const scope = document.querySelector("meta[name=draft-scope]")?.content;

const isCheckable = (field) => field.type === "checkbox" || field.type === "radio";
const getValue = (field) => (isCheckable(field) ? String(field.checked) : field.value);
const findFields = () => [...document.querySelectorAll(FIELD_SELECTOR)];

export const getStorageKey = (draftKey) => `draft:${scope}:${draftKey}`;

export function getFieldKey(field) {
  const name = isCheckable(field) ? `${field.name}=${field.value}` : field.name;
  return getStorageKey(field.dataset.draft ?? `${field.closest("[data-draft]").dataset.draft}:${name}`);
}

function getDefaultValue(field) {
  if (isCheckable(field)) return String(field.defaultChecked);
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
}

function setValue(field, value) {
  if (isCheckable(field)) field.checked = value === "true";
  else if (!field.options || [...field.options].some((option) => option.value === value)) field.value = value;
}

function saveDraft(field) {
  if (getValue(field) === getDefaultValue(field)) localStorage.removeItem(getFieldKey(field));
  else localStorage.setItem(getFieldKey(field), getValue(field));
}

export function discardDraft(field) {
  localStorage.removeItem(getFieldKey(field));
  setValue(field, getDefaultValue(field));
}

function restoreDrafts() {
  for (const field of findFields()) {
    const draft = localStorage.getItem(getFieldKey(field));
    if (draft === null || draft === getValue(field)) continue;
    setValue(field, draft);
    htmx.trigger(field, "draft:restored");
  }
}

const snapshotDrafts = (fields) => fields.map((field) => [getFieldKey(field), getValue(field)]);

// A draft that has changed since it was sent is kept.
function removeAcceptedDrafts(snapshot) {
  const acceptedKeys = snapshot.filter(([key, value]) => localStorage.getItem(key) === value).map(([key]) => key);
  for (const key of acceptedKeys) localStorage.removeItem(key);
  return acceptedKeys;
}

htmx.registerExtension("drafts", {
  htmx_config_request(element, { ctx }) {
    const { body, form, method } = ctx.request;
    if (method === "GET" || element.closest("[data-keep-drafts]")) return;
    const isSent = (field) => (form ? field.form === form : element.contains(field));
    ctx.sentFields = findFields().filter((field) => isSent(field) && (isCheckable(field) || body.has(field.name)));
    ctx.sentDrafts = snapshotDrafts(ctx.sentFields);
  },

  htmx_after_request(_element, { ctx }) {
    if (!ctx.sentDrafts || ctx.response.status >= 400) return;
    const acceptedKeys = removeAcceptedDrafts(ctx.sentDrafts);
    for (const field of ctx.sentFields) {
      if (field.closest("[data-reset]") && acceptedKeys.includes(getFieldKey(field))) discardDraft(field);
    }
  },

  htmx_after_settle: restoreDrafts,
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches(FIELD_SELECTOR)) return;
  const fields = target.type === "radio" ? findFields().filter((field) => field.name === target.name) : [target];
  for (const field of fields) saveDraft(field);
});

// A full-page form has been accepted if the next page is a redirect, and the GM is still signed in.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.submitter?.closest("[data-keep-drafts]")) return;
  const fields = findFields().filter((field) => field.form === event.target);
  sessionStorage.setItem(SUBMITTED_DRAFTS_KEY, JSON.stringify(snapshotDrafts(fields)));
});

if (scope && performance.getEntriesByType("navigation")[0].redirectCount) {
  removeAcceptedDrafts(JSON.parse(sessionStorage.getItem(SUBMITTED_DRAFTS_KEY)) ?? []);
}
sessionStorage.removeItem(SUBMITTED_DRAFTS_KEY);
// Deferred, so that the page's own modules are listening for "draft:restored".
document.addEventListener("DOMContentLoaded", restoreDrafts);
