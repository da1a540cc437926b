// Activates the element whose data-shortcut matches a key ("e", "shift+1", "ctrl+z") or a sequence of two ("l +").
import htmx from "../../vendor/htmx/htmx.esm.min.js";

const TEXT_FIELD_SELECTOR = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable]";
const MODIFIER_KEYS = ["Shift", "Control", "Meta", "Alt", "AltGraph", "CapsLock"];
const SYMBOL_ALIASES = { "=": "+", _: "-" };
const prefixHint = document.getElementById("shortcut-prefix");
const blockingRequests = new Set();
let prefix = "";
let bufferedEvents = [];

// Symbols are matched by character, digits by position, and letters by position only on a non-Latin layout.
function getKeyName(event) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const letter = /^Key(\w)$/.exec(event.code)?.[1].toLowerCase();
  let key = event.key.toLowerCase();
  let hasShift = event.shiftKey;
  // On AZERTY and Czech layouts digits need Shift. The digit row's unshifted symbols are shortcuts only for + and -.
  if (/^\d$/.test(key)) hasShift = false;
  else if (digit && !"+-=/?".includes(key)) key = digit;
  else if (letter && /^\P{ASCII}$/u.test(key)) key = letter;
  else key = SYMBOL_ALIASES[key] ?? key;
  const control = event.ctrlKey || event.metaKey ? "ctrl+" : "";
  return `${control}${hasShift && /^[a-z\d]$/.test(key) ? "shift+" : ""}${key}`;
}

function findControl(operator, shortcut) {
  const root = document.querySelector("dialog[open]") ?? document;
  const controls = [...root.querySelectorAll(`[data-shortcut${operator}"${CSS.escape(shortcut)}"]`)];
  // The shortcuts inside [data-global-shortcuts] also work while it is hidden, as in a closed dialog.
  return (
    controls.find((control) => control.checkVisibility()) ??
    controls.find((control) => control.closest("[data-global-shortcuts]"))
  );
}

function setPrefix(keyName) {
  prefix = keyName;
  prefixHint.hidden = !keyName;
  prefixHint.textContent = `${keyName.replace("shift+", "⇧").toUpperCase()} then…`;
}

function getSequenceName(keyName) {
  // Shift may still be down from the first key, as in "⇧V 1".
  const sequence = `${prefix} ${keyName.replace(/^shift\+(?=\d)/, "")}`;
  // "⇧C 1" is an alias of "⇧1", which cannot be typed on a layout where digits need Shift.
  return sequence.replace(/^shift\+c (?=\d$)/, "shift+");
}

function runShortcut(event) {
  const keyName = getKeyName(event).replace(/^ctrl\+(?=(shift\+)?z$)/, "");
  const sequenceControl = prefix && findControl("=", getSequenceName(keyName));
  const isSequenceCancelled = prefix && !sequenceControl && !prefixHint.hidden;
  const control = sequenceControl || (!isSequenceCancelled && findControl("=", keyName));
  const isRepeatable = control && "repeatable" in control.dataset;
  // After "L +", each further + or − changes the same number.
  if (sequenceControl && isRepeatable) prefixHint.hidden = true;
  else setPrefix(!control && findControl("^=", `${keyName} `) ? keyName : "");
  if (!control || (event.repeat && !isRepeatable)) return;
  event.preventDefault();
  if (control.matches(`${TEXT_FIELD_SELECTOR}, [tabindex="0"]:not([role=button])`)) control.focus();
  else control.click();
}

const isCharacter = (event) => event.key.length === 1 && !event.ctrlKey && !event.metaKey;
// A letter is never part of a number, so it remains a shortcut in a [data-numeric] field.
const isTextInput = (event, field) =>
  isCharacter(event) && !(field.matches("[data-numeric]") && /\p{L}/u.test(event.key));

// Enter submits a textarea in [data-enter-submits]. Ctrl combinations reach the shortcuts of the field's own form.
function handleFieldKey(event, field) {
  if (isCharacter(event) && !isTextInput(event, field)) {
    event.preventDefault();
    field.blur();
    runShortcut(event);
    return;
  }
  if (event.key === "Escape") {
    if (!field.closest("dialog")) field.blur();
    return;
  }
  const keyName = getKeyName(event);
  const isSubmit = keyName === "enter" && !event.shiftKey && field.matches("[data-enter-submits] :is(textarea, input)");
  const selector = isSubmit ? "button:not([type=button])" : `[data-shortcut="${CSS.escape(keyName)}"]`;
  const control = (isSubmit || keyName.startsWith("ctrl+")) && field.form?.querySelector(selector);
  if (!control) return;
  event.preventDefault();
  control.click();
}

function replayBufferedEvents() {
  while (bufferedEvents.length && !blockingRequests.size) {
    const event = bufferedEvents.shift();
    const field = document.activeElement;
    if (!field.matches(TEXT_FIELD_SELECTOR)) runShortcut(event);
    else if (event.key === "Backspace") document.execCommand("delete");
    else if (isTextInput(event, field)) document.execCommand("insertText", false, event.key);
    else handleFieldKey(event, field);
  }
}

// Keys typed during a request from [data-buffer-keys] wait for its response, which may bring their control or field.
htmx.registerExtension("shortcuts", {
  htmx_config_request(element, { ctx }) {
    if (element.closest("[data-buffer-keys]") && !("repeatable" in element.dataset)) blockingRequests.add(ctx);
  },
  htmx_finally_request(_element, { ctx }) {
    if (!blockingRequests.delete(ctx)) return;
    // The keys were meant for a result that did not happen.
    if (!(ctx.response?.status < 400)) bufferedEvents = [];
    setTimeout(replayBufferedEvents);
  },
});

document.addEventListener("keydown", (event) => {
  // A field of a dialog that has just closed keeps the focus until the next frame.
  const target = event.target.closest("dialog:not([open])") ? document.body : event.target;
  const isBrowserKey = (event.altKey && !event.getModifierState("AltGraph")) || /^(F\d+|Tab)$/.test(event.key);
  if (!event.key || event.defaultPrevented || event.isComposing || isBrowserKey || MODIFIER_KEYS.includes(event.key))
    return;
  if (bufferedEvents.length || (blockingRequests.size && !target.matches(TEXT_FIELD_SELECTOR))) {
    if (event.key === "Escape") bufferedEvents = [];
    else if (!event.repeat) bufferedEvents.push(event);
    if (!event.ctrlKey && !event.metaKey) event.preventDefault();
  } else if (target.matches(TEXT_FIELD_SELECTOR)) handleFieldKey(event, target);
  else if (event.key !== "Enter" || !target.matches("button, a, summary")) runShortcut(event);
});

document.addEventListener("pointerdown", () => setPrefix(""));
