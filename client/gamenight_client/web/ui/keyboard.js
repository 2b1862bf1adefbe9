// A phone's keyboard covers the page without making it smaller. This tells the styles what is left.

/** A browser's own bars take less than this. */
const LEAST_KEYBOARD_PIXELS = 120;

export function followKeyboard() {
  const { visualViewport: visible } = window;
  if (!visible) return;
  const { classList, style } = document.documentElement;
  const measure = () => {
    // Zooming in shrinks what is visible too, but by its scale.
    const covered = document.documentElement.clientHeight - visible.height * visible.scale;
    classList.toggle("keyboard", covered > LEAST_KEYBOARD_PIXELS);
    style.setProperty("--visible-height", `${visible.height}px`);
    style.setProperty("--visible-top", `${visible.offsetTop}px`);
  };
  visible.addEventListener("resize", measure);
  visible.addEventListener("scroll", measure);
}
