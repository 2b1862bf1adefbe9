// How keys, swipes and taps make a scene's moves.

/** @import {Player} from "../player.js" */
import { leaves } from "../session/position.js";

const SWIPE_PIXELS = 24;
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 30;
/** @type {Record<string, [number, number]>} */
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/** @typedef {{x: number, y: number}} Point */

/** @type {MouseEvent?} */
let tap = null;
/** @type {MouseEvent?} */
let movingTap = null;
/** Where the keyboard last was on the table. @type {Point?} */
let cursor = null;

/** @param {Scene.Choice} choice */
export const directionOf = ({ keys }) => keys?.find((key) => key in STEPS);

/**
 * The server answers faster than a finger bounces, so the second tap would move again, or press
 * whatever has taken the button's place. It is dropped.
 * @template T @param {(what: T) => unknown} move @returns {(what: T) => unknown}
 */
export const oncePerTap = (move) => (what) => {
  movingTap = tap;
  return move(what);
};

/** @param {Player} player @param {Record<string, () => unknown>} otherKeys */
export function listenForMoves(player, otherKeys) {
  addEventListener("click", dropSecondTap, { capture: true });
  listenForSwipes((way) => moveFor(player, way)?.());
  addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey, repeat } = event;
    const { model, shell } = player;
    const typing = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (typing || ctrlKey || metaKey || altKey || shell.covered || !model.room || model.ended)
      return;
    const key = event.key.replace("Arrow", "").toLowerCase();
    if (repeat && !model.position?.scene.rapid && !(key in STEPS)) return event.preventDefault();
    if (key === "enter" && target instanceof HTMLButtonElement) return;
    const act = moveFor(player, key) ?? aimFor(key) ?? otherKeys[key];
    if (!act) return;
    event.preventDefault();
    act();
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
  const ready = document.querySelector("button.ready");
  return key === "enter" && ready instanceof HTMLElement ? () => ready.click() : undefined;
}

/** Where pieces fall, a column's number is its key. @param {Scene.Leaf} node @returns {Scene.Piece[]} */
function keyedPieces(node) {
  if (node.node !== "grid")
    return node.node === "cards" ? node.cards : node.node === "dice" ? node.dice : [];
  const numbered = node.rows.flatMap((row) => row.map((cell, n) => ({ ...cell, key: `${n + 1}` })));
  return [...node.rows.flat(), ...(node.drop ? numbered : [])];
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

/** @param {(way: Scene.Direction) => void} swipe Called as soon as the way is plain. */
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

/** @param {MouseEvent} event */
function dropSecondTap(event) {
  tap = event.detail ? event : null; // a key's click has none
  if (!tap || !movingTap || event.timeStamp - movingTap.timeStamp > DOUBLE_TAP_MS) return;
  if (Math.hypot(event.x - movingTap.x, event.y - movingTap.y) < DOUBLE_TAP_PIXELS) {
    event.stopPropagation();
  }
}
