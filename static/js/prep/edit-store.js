// Edits that the server has not acknowledged, mirrored in localStorage so that they outlive the page.

import { getStorageKey as getDraftKey } from "../extensions/drafts.js";
import { clientId } from "../extensions/requests.js";

// Drafts are scoped to the GM and the campaign.
const KEY_PREFIX = getDraftKey("autosave:");

// Each edit is {url, fieldName, label, pageUrl, value, version, sentValue?, rejection?}.
const edits = new Map();

const getKey = (url, fieldName) => `${url}#${fieldName}`;

// Storage keys include the client id, so two tabs that edit one field keep both values.
const getStorageKey = (edit) => `${KEY_PREFIX}${clientId}:${getKey(edit.url, edit.fieldName)}`;

export const getEdit = (url, fieldName) => edits.get(getKey(url, fieldName));

export const listEdits = () => [...edits.values()];

export function storeEdit(edit) {
  edits.set(getKey(edit.url, edit.fieldName), edit);
  try {
    localStorage.setItem(getStorageKey(edit), JSON.stringify({ ...edit, rejection: undefined }));
  } catch {
    // Storage is full. The edit is still in memory, and the unload warning covers it.
    edit.isVolatile = true;
  }
}

export function deleteEdit(edit) {
  edits.delete(getKey(edit.url, edit.fieldName));
  localStorage.removeItem(getStorageKey(edit));
}

/** Take over the edits that earlier pages left unsent. */
export function adoptStoredEdits() {
  for (const storageKey of Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX))) {
    const edit = JSON.parse(localStorage.getItem(storageKey));
    if (!getEdit(edit.url, edit.fieldName)) {
      localStorage.removeItem(storageKey);
      storeEdit(edit);
    }
  }
}
