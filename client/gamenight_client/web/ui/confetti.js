// A moment of triumph. It falls once, when it is first drawn.

import { h } from "./dom.js";

const SCRAPS = Array.from({ length: 70 }, (_, n) => ({
  x: Math.random(),
  drift: Math.random() - 0.5,
  wait: Math.random(),
  hue: (n * 67) % 360,
}));

/** @param {unknown} [key] Another key makes it fall again. */
export const confetti = (key) =>
  h(
    "div.confetti",
    { key, "aria-hidden": true },
    SCRAPS.map((vars) => h("i", { vars })),
  );
