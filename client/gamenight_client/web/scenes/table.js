// A scene's nodes, laid out to fill whatever space there is.

/** @import {One} from "../ui/dom.js" */
/** @import {Position} from "../session/position.js" */
import { leaves } from "../session/position.js";
import { h } from "../ui/dom.js";
import { unseen } from "../ui/parts.js";
import { disc, grid, isSide } from "./grids.js";
import { cards, dice } from "./hands.js";

/**
 * @typedef {object} Drawing What a node needs to know beyond itself.
 * @property {(action: unknown) => unknown} [pick] Makes a move. Absent for those who only look on.
 * @property {Map<Scene.Leaf, Scene.Leaf | undefined>} [was] Each node as it last looked.
 * @property {number} [frame]
 */

/** @param {Position} position @param {Drawing["pick"]} [pick] */
export function table(position, pick) {
  const { table: nodes, earlier, frame, state } = position;
  const before = leaves(earlier);
  const drawing = {
    pick,
    frame,
    was: new Map(leaves(nodes).map((n, place) => [n, before[place]])),
  };
  const rows = inRows(nodes);
  const felt = !leaves(nodes).some(isGrid);
  const swipes = position.choices.some(({ keys }) => keys?.some((key) => key.length > 1));
  const drawRow = (/** @type {Scene.Node[]} */ row) => {
    const vars = { across: row.length, side: Math.ceil(Math.sqrt(row.length)) };
    return h(
      `div.${kindOf(row)}`,
      { vars },
      row.map((node) => draw(node, drawing)),
    );
  };
  const lines = rows.reduce((sum, row) => sum + heightOf(row), 0);
  return h(
    "div.table",
    {
      key: state.match,
      tabindex: -1,
      class: [felt && "felt", swipes && "swipes"],
      vars: { lines },
    },
    h(
      "div.cloth",
      { role: "group", "aria-label": "The table", tabindex: 0 },
      position.scene.status && unseen(position.scene.status.join(" ")),
      rows.map(drawRow),
    ),
  );
}

/** @param {(Scene.Figure | Scene.Text)[]} nodes */
export const aside = (nodes) =>
  h(
    "div.aside",
    {},
    nodes.map((node) => draw(node, {})),
  );

/** A game's picture in the lobby, or else its initial on a card. @param {Wire.GameInfo} game */
export const cover = ({ cover: node, title }) =>
  draw(node ?? { node: "cards", cards: [{}, { rank: [...title][0] }] }, {});

/** Groups that follow each other share a row, but a prominent one has its own. @param {Scene.Node[]} nodes */
function inRows(nodes) {
  /** @type {Scene.Node[][]} */
  const rows = [];
  const shares = (/** @type {Scene.Node=} */ node) => node?.node === "group" && !node.prominent;
  nodes.forEach((node, place) => {
    const previous = nodes[place - 1];
    const plain = [previous, node].every(
      (each) => each?.node === "figure" || each?.node === "text",
    );
    if (plain || (shares(previous) && shares(node))) rows[rows.length - 1].push(node);
    else rows.push([node]);
  });
  return rows;
}

/** @param {Scene.Node} node @param {Drawing} drawing @returns {One} */
function draw(node, drawing) {
  switch (node.node) {
    case "group":
      return group(node, drawing);
    case "grid":
      return grid(node, drawing);
    case "cards":
      return cards(node, drawing);
    case "dice":
      return dice(node, drawing);
    case "figure":
      return figure(node);
    case "text":
      return node.text && h("p.text", { class: [node.colour] }, node.text);
  }
}

/** @param {Scene.Group} node @param {Drawing} drawing */
function group({ title, nodes, active, prominent }, drawing) {
  const pictured = (/** @type {Scene.Leaf} */ node) => isGrid(node) || isHand(node);
  const notes = nodes.filter((node) => !pictured(node)).map((node) => draw(node, drawing));
  return h(
    "div.group",
    { role: "group", "aria-label": title, class: [active && "active", prominent && "prominent"] },
    h("p.plate", {}, h("bdi", {}, title), active && unseen(", to play")),
    nodes.filter(pictured).map((node) => draw(node, drawing)),
    notes.length > 0 && h("div.remarks", {}, notes),
  );
}

/** @param {Scene.Figure} node */
const figure = ({ label, value, note, colour, active, share }) =>
  h(
    "p.figure",
    {
      class: [!isSide(colour) && colour, active && "active", share !== undefined && "bar"],
      vars: { share },
    },
    isSide(colour) && disc({ colour }),
    h("bdi.label", {}, label),
    " ",
    h("span.value", {}, h("b", {}, value), note && [" ", h("small", {}, note)]),
    active && unseen(", to play"),
  );

/** @param {Scene.Node[]} row */
const kindOf = (row) =>
  leaves(row).some(isGrid) ? "boards" : leaves(row).some(isHand) ? "hands" : "notes";

/** In lines of cards, of which each holds four hands. @param {Scene.Node[]} row */
const heightOf = (row) =>
  ({ boards: 2, hands: Math.ceil(row.length / 4), notes: row.length / 4 })[kindOf(row)];

const isGrid = (/** @type {Scene.Leaf} */ { node }) => node === "grid";
const isHand = (/** @type {Scene.Leaf} */ { node }) => node === "cards" || node === "dice";
