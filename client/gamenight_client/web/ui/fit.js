// Nobody scrolls a television, so a stage's type shrinks until all of it is in view.

const [SMALLEST, STEP] = [0.3, 0.92];

/** What each stage held, and in how much space, when it was last fitted. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/** Call this after each drawing. */
export function fitStages() {
  for (const cloth of document.querySelectorAll(".stage > .cloth")) {
    const content = cloth.lastElementChild;
    if (!(cloth instanceof HTMLElement && content instanceof HTMLElement)) continue;
    const state = `${cloth.clientWidth} ${cloth.clientHeight} ${content.textContent}`;
    if (fitted.get(cloth) === state) continue;
    fitted.set(cloth, state);
    for (let fit = 1; fit > SMALLEST; fit *= STEP) {
      cloth.style.setProperty("--fit", String(fit));
      if (content.offsetHeight <= cloth.clientHeight + 1) break;
    }
  }
}
