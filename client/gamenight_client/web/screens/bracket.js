// A tournament's rounds: a knock-out's bracket, or the pairs of one round.

/** @import {Child} from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { icon, named, unseen } from "../ui/parts.js";

/** @typedef {(pair: Wire.Pair) => Child} Buttons Draws a pair's offers. */

/** @param {Wire.Round[]} rounds @param {Buttons} [buttons] */
export function bracket(rounds, buttons) {
  const column = (/** @type {Wire.Round} */ { name, pairs }) =>
    h("div.stage-of", {}, h("h3", {}, name), h("ol", {}, items(pairs, buttons)));
  return h("div.bracket", {}, rounds.map(column));
}

/** @param {Wire.Pair[]} pairs @param {Buttons} [buttons] */
export const pairings = (pairs, buttons) => h("ol.pairings", {}, items(pairs, buttons));

/** @param {Wire.Pair[]} pairs @param {Buttons} [buttons] */
const items = (pairs, buttons) =>
  pairs.map((pair) => {
    const { rivals, text, note, live } = pair;
    const sides = h("div", {}, rivals.map(rival), note && h("p.remark", {}, h("small", {}, note)));
    const props = { class: [live && "live"], title: text };
    return h("li", {}, h("div.pairing", props, sides, buttons?.(pair)));
  });

/** @param {Wire.Rival} rival */
const rival = ({ name, score, outcome, own }) =>
  h(
    "p",
    { class: [outcome, own && "own"] },
    name ? named(name) : h("small", {}, "To be decided"),
    outcome === "won" && [icon("tick"), unseen(" wins ")],
    h("b", {}, score),
  );
