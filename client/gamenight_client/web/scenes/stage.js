// A scene that is all words. Where it is higher than a phone, it scrolls to what is new.

/** @import {Position} from "../session/position.js" */
/** @import {One} from "../ui/dom.js" */
import { h } from "../ui/dom.js";

export { answers, prompt } from "./answers.js";

/** What follows a board goes beside it, where there is room. @param {Position} position @param {(node: Wire.Node) => One} draw */
export function stage({ table: nodes, scene }, draw) {
  const remarks = scene.aside?.filter(({ node }) => node === "text") ?? [];
  const drawn = [...nodes, ...remarks].map(draw);
  const split = nodes.findIndex(({ node }) => node === "grid") + 1 || nodes.length;
  const [centre, wings] = [drawn.slice(0, split), drawn.slice(split)];
  return h("div.set", {}, h("div.centre", {}, centre), h("div.wings", {}, wings));
}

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
