// Where a stage is higher than a phone, it scrolls to what is new.

/** What each stage showed when it was last drawn. @type {WeakMap<Element, {prompt: Element?, rows: number}>} */
const shown = new WeakMap();

/** Call this after each drawing. A new prompt is shown from the top, and an answer as it is unveiled. */
export function scrollStage() {
  const cloth = document.querySelector(".stage > .cloth");
  if (!cloth) return;
  const before = shown.get(cloth);
  const prompt = cloth.querySelector(".prompt");
  const rows = cloth.querySelectorAll(".centre .answer");
  shown.set(cloth, { prompt, rows: rows.length });
  if (prompt !== before?.prompt) cloth.scrollTop = 0;
  else if (rows.length > before.rows && rows[rows.length - 1].matches(".last")) {
    cloth.scrollTop = cloth.scrollHeight;
  }
}
