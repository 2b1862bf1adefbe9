// Where a stage is higher than a phone, it scrolls to what is new.

/** What each stage showed when it was last drawn. @type {WeakMap<Element, {prompt: Element?, rows: number, unveiling: boolean}>} */
const shown = new WeakMap();

/** Call this after each drawing. An answer is shown as it is unveiled. A new prompt, or a list that is complete, is shown from the top. */
export function scrollStage() {
  const cloth = document.querySelector(".stage > .cloth");
  if (!cloth) return;
  const before = shown.get(cloth);
  const prompt = cloth.querySelector(".prompt");
  const rows = cloth.querySelectorAll(".centre .answer");
  const grew = rows.length > (before?.rows ?? rows.length);
  const endsInNews = rows[rows.length - 1]?.matches(".last") ?? false;
  const unveiling = endsInNews && (grew || Boolean(before?.unveiling));
  shown.set(cloth, { prompt, rows: rows.length, unveiling });
  if (prompt !== before?.prompt || (before.unveiling && !unveiling)) cloth.scrollTop = 0;
  else if (grew && unveiling) cloth.scrollTop = cloth.scrollHeight;
}
