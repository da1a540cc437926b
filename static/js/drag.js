/** Take the drag that `startEvent` begins away from the map. Escape or a second finger cancels it. */
export function trackDrag(startEvent, { onMove, onEnd, onCancel }) {
  startEvent.preventDefault();
  const controller = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: controller.signal, capture: true });
  const cancel = () => {
    controller.abort();
    onCancel?.();
  };
  let hasMoved = false;
  listen("pointermove", (event) => {
    hasMoved ||= Math.hypot(event.clientX - startEvent.clientX, event.clientY - startEvent.clientY) > 5;
    if (hasMoved && event.pointerId === startEvent.pointerId) onMove(event);
  });
  listen("pointerup", (event) => {
    controller.abort();
    onEnd?.(event, hasMoved);
  });
  listen("pointercancel", cancel);
  listen("pointerdown", cancel);
  listen("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    cancel();
  });
}
