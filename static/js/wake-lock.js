const FRAME_INTERVAL_MS = 1000;

/** Return a function that plays a blank video, since browsers keep the display on while a visible video plays. */
function createVideoWakeLock() {
  const canvas = document.createElement("canvas");
  canvas.width = 2;
  canvas.height = 2;
  const drawingContext = canvas.getContext("2d");
  const drawFrame = () => drawingContext.fillRect(0, 0, canvas.width, canvas.height);
  const video = document.createElement("video");
  video.id = "wake-lock";
  video.muted = true;
  video.setAttribute("playsinline", "");
  video.setAttribute("aria-hidden", "true");
  video.style.cssText = "position:fixed;top:0;left:0;width:100%;height:100%;z-index:-9;opacity:.01;pointer-events:none";
  video.srcObject = canvas.captureStream();
  document.body.append(video);
  drawFrame();
  setInterval(drawFrame, FRAME_INTERVAL_MS);
  return () => video.play();
}

/** Prevent the display from sleeping. `navigator.wakeLock` is undefined over plain HTTP on a LAN. */
export function keepScreenAwake() {
  if (!navigator.wakeLock && !HTMLCanvasElement.prototype.captureStream) return;
  const acquireLock = navigator.wakeLock ? () => navigator.wakeLock.request("screen") : createVideoWakeLock();
  // A browser may refuse while the page is hidden, in battery saver mode, or before the first user input.
  const tryAcquireLock = () => acquireLock().catch(() => {});
  tryAcquireLock();
  document.addEventListener("visibilitychange", tryAcquireLock);
  addEventListener("pointerup", tryAcquireLock, { once: true });
}
