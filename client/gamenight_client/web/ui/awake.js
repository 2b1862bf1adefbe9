// Keeping a screen on that nobody touches.

const FRAME_MS = 1000;

/** A browser lets go whenever the page is hidden, and may refuse until it is clicked. */
export function keepAwake() {
  const hold = "wakeLock" in navigator ? wakeLock() : blankVideo();
  const tryToHold = () => document.hidden || hold().catch(() => {});
  for (const name of ["visibilitychange", "click"]) document.addEventListener(name, tryToHold);
  tryToHold();
}

function wakeLock() {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  return async () => {
    if (!lock || lock.released) lock = await navigator.wakeLock.request("screen");
  };
}

/** Plain http has no wake lock, but Chromium and Firefox stay awake for a live video in view. */
function blankVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2, height: 2 });
  const pen = canvas.getContext("2d");
  const video = Object.assign(document.createElement("video"), {
    className: "keep-awake",
    ariaHidden: "true",
    muted: true,
    playsInline: true,
  });
  document.body.append(video);
  // A canvas yields a frame only when it is drawn on.
  setInterval(() => pen?.fillRect(0, 0, canvas.width, canvas.height), FRAME_MS);
  return async () => {
    video.srcObject ??= canvas.captureStream();
    await video.play();
  };
}
