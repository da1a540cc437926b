import "../app.js";
import "./editor.js";
import "./map.js";
import "./responses.js";
import "./suggestions.js";
import "./unsent-text.js";
import { keepScreenAwake } from "../wake-lock.js";

keepScreenAwake();

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-popup]");
  if (!link) return;
  event.preventDefault();
  open(link.href, "_blank", "popup,noopener,width=1280,height=720");
});

// In these forms no button is the default: Enter in a die's field must not move the party in the first direction.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[data-enter-blurs] input")) return;
  event.preventDefault();
  event.target.blur();
});
