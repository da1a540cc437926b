// The DOM of one autosaved field: a `[data-field]` element around its controls.

const getControls = (field) => [...field.querySelectorAll("input, select, textarea")].filter(({ name }) => name);

export function findField(url, fieldName) {
  return document.querySelector(`form[data-autosave="${url}"] [data-field="${CSS.escape(fieldName)}"]`);
}

/** Return a string, a boolean for a checkbox, or an array of strings for a group of checkboxes. */
export function readValue(field) {
  const controls = getControls(field);
  if (field.querySelector("fieldset")) return controls.filter(({ checked }) => checked).map(({ value }) => value);
  return controls[0].type === "checkbox" ? controls[0].checked : controls[0].value;
}

export function writeValue(field, value) {
  for (const control of getControls(field)) {
    if (control.type === "checkbox") control.checked = Array.isArray(value) ? value.includes(control.value) : value;
    else if (control.value !== value) control.value = value;
  }
}

function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children);
  return element;
}

function createButton(label, resolution) {
  const button = createElement("button", { type: "button" }, label);
  button.dataset.resolution = resolution;
  return button;
}

function formatValue(field, value) {
  if (typeof value === "boolean") return value ? "Ticked" : "Not ticked";
  const option = [...field.querySelectorAll("option")].find((candidate) => candidate.value === value);
  return option?.label ?? ([value].flat().join(", ") || "(empty)");
}

/** Show why the server rejected the field's value, or clear that when `rejection` is undefined. */
export function renderRejection(field, rejection) {
  field.querySelector(".rejection")?.remove();
  for (const control of getControls(field)) control.ariaInvalid = rejection ? "true" : null;
  if (!rejection) return;
  const panel = createElement("div", { className: "rejection", role: "alert" });
  panel.append(createElement("p", {}, rejection.message));
  if (rejection.is_conflict) {
    panel.append(createElement("blockquote", { dir: "auto" }, formatValue(field, rejection.value)));
    if (field.querySelector("textarea")) panel.append(createButton("Keep both", "both"));
    panel.append(createButton("Keep mine", "local"), createButton("Use that one", "stored"));
  } else {
    panel.append(createButton("Put back what is saved", "stored"));
  }
  field.append(panel);
}

let detachedEditPanel = null;

/** Show a rejected edit whose field is not on the page, so that its text stays within reach. */
export function renderDetachedEdit(edit, onDiscard) {
  if (detachedEditPanel?.edit === edit) return;
  detachedEditPanel?.remove();
  detachedEditPanel = null;
  if (!edit) return;
  detachedEditPanel = createElement(
    "div",
    { className: "rejection detached-edit", role: "alert", edit },
    createElement("p", {}, `Not saved: ${edit.label}`),
    createElement("blockquote", { dir: "auto" }, String(edit.value)),
    createElement("a", { className: "button", href: edit.pageUrl }, "Open it"),
    createElement("button", { type: "button", onclick: onDiscard }, "Discard it"),
  );
  document.body.append(detachedEditPanel);
}
