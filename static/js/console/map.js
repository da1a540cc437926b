// What a tap on the map does: it walks or moves, unless a [data-map-mode] button has asked for one other tap.
import htmx from "../../vendor/htmx/htmx.esm.min.js";
import { closeDialog } from "../extensions/dialogs.js";

const prompt = document.getElementById("map-prompt");
let mode = "";

const focusMap = () => document.querySelector("#map .map-frame")?.focus();

function setMode(newMode, promptText = "") {
  mode = newMode;
  prompt.hidden = !mode;
  prompt.textContent = promptText;
}

function postAction(actionName, values) {
  htmx.ajax("POST", `actions/${actionName}/`, { source: "#map", target: "#console", swap: "none", values });
}

function openDialog(path, values) {
  htmx.ajax("GET", `dialogs/${path}/`, { source: "#map", target: "#dialog-content", values });
}

function selectHex(column, row) {
  const direction = document.querySelector(`#exits [data-hex="${column} ${row}"] button`);
  if (direction && !mode) direction.click();
  else openDialog("hex", { column, row });
}

function selectArea(areaId, target) {
  const isDestination = !mode && areaId !== document.querySelector("#exits [data-area-id]")?.dataset.areaId;
  const isKnownLocation = document.querySelector(`#exits [hx-vals*="${areaId}"][hx-post*="stage.navigate"]`);
  if (isDestination && isKnownLocation) postAction("stage.navigate", { location_id: areaId });
  else if (isDestination && target.closest("[data-room-id]")) postAction("room.walk", { room_id: areaId });
  else openDialog("area", { id: areaId });
}

document.addEventListener("map:select", ({ detail: { area, column, row, x, y, target } }) => {
  if (mode === "point") postAction("map.point", { x, y });
  else if (Number.isInteger(column)) selectHex(column, row);
  else if (area) selectArea(area, target);
  setMode("");
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-map-mode]");
  if (!button) return;
  closeDialog();
  setMode(button.dataset.mapMode, button.dataset.prompt);
  focusMap();
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  setMode("");
  if (target.closest("#map")) target.blur();
});
