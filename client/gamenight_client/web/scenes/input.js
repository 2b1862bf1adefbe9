// How keys, swipes and taps make a scene's moves.

/** @import {Player} from "../player.js" */
/** @import {Piece} from "./table.js" */
import { leaves } from "../session/position.js";

const SWIPE_PIXELS = 24;
/** In a longer list, a first digit would pick the wrong answer. */
const MOST_NUMBERED = 9;
/** @type {Record<string, [number, number]>} */
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** @typedef {{x: number, y: number}} Point */

/** Where the keyboard last was on the table. @type {Point?} */
let cursor = null;

/** @param {Wire.Choice} choice */
export const directionOf = ({ keys }) => keys?.find((key) => key in STEPS);

/** @param {Player} player @param {(key: string) => (() => unknown) | undefined} shortcut For other keys. */
export function listenForMoves(player, shortcut) {
  listenForSwipes((way) => moveFor(player, way)?.());
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, repeat } = event;
    const { model, shell } = player;
    const typing = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (typing || ctrlKey || metaKey || altKey || model.ended || player.signIn.atDoor) return;
    const key = event.key.replace("Arrow", "").toLowerCase();
    if (key === "enter" && target instanceof Element && target.matches("button, a")) return;
    const act = (!shell.covered && (moveFor(player, key) ?? aimFor(key))) || shortcut(key);
    if (!act) return;
    event.preventDefault();
    const mayRepeat = key in STEPS || (model.position?.scene.rapid && moveFor(player, key));
    if (!repeat || mayRepeat) act();
  });
}

/** @param {Player} player @param {string} key */
function moveFor({ model, actions }, key) {
  const { choices = [], table = [] } = model.position ?? {};
  const choice = choices.find((each) =>
    key === "enter" ? each.default : each.keys?.includes(key),
  );
  if (choice) return () => actions.choose(choice);
  const piece = leaves(table)
    .flatMap(keyedPieces)
    .find((each) => each.key === key && each.action !== undefined);
  if (piece) return () => actions.move(piece.action);
  const selects = document.querySelector(`.pick[aria-keyshortcuts="${CSS.escape(key)}"]`);
  return selects instanceof HTMLElement ? () => selects.click() : undefined;
}

/** An answer's number is its key, and so is a column's where pieces fall. @param {Wire.Leaf} node @returns {Piece[]} */
function keyedPieces(node) {
  if (node.node === "answers") {
    const numbered = node.answers.map((answer, n) => ({ ...answer, key: `${n + 1}` }));
    return [...node.answers, ...(numbered.length <= MOST_NUMBERED ? numbered : [])];
  }
  if (node.node !== "grid" || !node.drop) return piecesOf(node);
  const numbered = node.rows.flatMap((row) => row.map((cell, n) => ({ ...cell, key: `${n + 1}` })));
  return [...node.rows.flat(), ...numbered];
}

/** @param {Wire.Leaf} node @returns {Piece[]} */
export function piecesOf(node) {
  if (node.node === "grid") return node.rows.flat();
  if (node.node === "answers") return node.answers;
  return node.node === "cards" ? node.cards : node.node === "dice" ? node.dice : [];
}

/** An arrow moves the focus to the nearest piece that way which can be picked. @param {string} key */
function aimFor(key) {
  const picks = [...document.querySelectorAll(".table .pick")];
  if (!(key in STEPS) || !picks.length) return undefined;
  return () => {
    const [dx, dy] = STEPS[key];
    const focused = picks.find((each) => each === document.activeElement);
    const from = focused ? centre(focused) : (cursor ?? centre(picks[picks.length >> 1]));
    const cost = (/** @type {Element} */ pick) => {
      const [x, y] = [centre(pick).x - from.x, centre(pick).y - from.y];
      if (!focused) return Math.hypot(x, y);
      const ahead = x * dx + y * dy;
      return ahead > 1 ? ahead + 3 * Math.abs(x * dy + y * dx) : Infinity;
    };
    const next = picks.reduce(
      (best, each) => (cost(each) < cost(best) ? each : best),
      focused ?? picks[0],
    );
    cursor = centre(next);
    if (next instanceof HTMLElement) next.focus();
  };
}

/** @param {Element} element */
function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** @param {(way: string) => void} swipe Called as soon as the way is plain. */
function listenForSwipes(swipe) {
  /** @type {Point?} */
  let start = null;
  addEventListener("pointerdown", ({ target, x, y }) => {
    start = target instanceof Element && target.closest(".swipes") ? { x, y } : null;
  });
  addEventListener("pointermove", ({ x, y, buttons }) => {
    if (!start || !buttons) return;
    const [dx, dy] = [x - start.x, y - start.y];
    if (Math.hypot(dx, dy) < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(dx) > Math.abs(dy)) swipe(dx > 0 ? "right" : "left");
    else swipe(dy > 0 ? "down" : "up");
  });
}
