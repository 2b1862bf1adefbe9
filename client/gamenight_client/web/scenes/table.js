// A scene's nodes, laid out to fill whatever space there is.

/** @import {One, Props} from "../ui/dom.js" */
/** @import {Position} from "../session/position.js" */
import { leaves } from "../session/position.js";
import { h } from "../ui/dom.js";
import { unseen } from "../ui/parts.js";
import { disc, grid, isSide } from "./grids.js";
import { cards, dice } from "./hands.js";
import { CARD_TABLE, FORMS, FROM_TO, STAGE, WORDS } from "./on_demand.js";

/**
 * @typedef {{key?: string, action?: unknown, value?: string}} Piece
 * @typedef {object} Drawing What a node needs to know beyond itself.
 * @property {(action: unknown) => unknown} [pick] Makes a move. Absent for those who only look on.
 * @property {(piece: Piece) => Props | undefined} [select] The button of a piece that is part of a move.
 * @property {unknown} [waiting] The move that waits for the connection.
 * @property {Map<Wire.Leaf, Wire.Leaf | undefined>} [was] Each node as it last looked.
 * @property {boolean} [atOthersSeat] It is in a group that is not the viewer's own.
 * @property {number} [frame]
 * @property {string[]} [earlierLeaders] The last leaderboard before this one.
 */

/** @param {Position} position @param {Drawing} [input] */
export function table(position, input = {}) {
  const { table: nodes, earlier, earlierLeaders, frame, state, scene } = position;
  const before = leaves(earlier);
  const was = new Map(leaves(nodes).map((node, place) => [node, before[place]]));
  const drawing = { ...input, select: selector(position, input), frame, was, earlierLeaders };
  const staged = isStage(position);
  const felt = !staged && !leaves(nodes).some(isGrid);
  const seated = felt && isCardTable(nodes);
  const swipes = position.choices.some(({ keys }) => keys?.some((key) => key.length > 1));
  const drawNode = (/** @type {Wire.Node} */ node) => draw(node, drawing);
  const layOut = () => {
    if (staged) return STAGE.need()?.stage(position, drawNode);
    if (seated) return CARD_TABLE.need()?.cardTable(nodes, drawNode);
    return inRows(nodes).map((row) => drawRow(row, drawNode));
  };
  return h(
    "div.table",
    {
      key: state.match,
      tabindex: -1,
      "data-rapid": scene.rapid && !state.result,
      class: [staged && "stage", felt && "felt", seated && "seated", swipes && !staged && "swipes"],
      vars: { lines: inRows(nodes).reduce((sum, row) => sum + heightOf(row), 0) },
    },
    h(
      "div.cloth",
      { role: "group", "aria-label": "The table", tabindex: 0 },
      scene.status && unseen(scene.status.join(" ")),
      layOut(),
    ),
  );
}

/** @param {Position} position @param {Drawing} input @returns {Drawing["select"]} */
function selector(position, input) {
  if (!input.pick) return undefined;
  const forForm = position.scene.form && FORMS.need()?.selectPieces(position);
  const onBoard = goesFromTo(position) ? FROM_TO.need()?.selectCells(position, input) : undefined;
  return (piece) => forForm?.(piece) ?? onBoard?.(piece);
}

/** @param {Position} position */
export const goesFromTo = ({ choices }) => choices.some(({ fields }) => fields?.from && fields.to);

/** @param {Wire.Node[]} row @param {(node: Wire.Node) => One} drawNode */
function drawRow(row, drawNode) {
  const vars = { across: row.length, side: Math.ceil(Math.sqrt(row.length)) };
  const own = row[0].node === "group" && row[0].prominent;
  return h(`div.${kindOf(row)}`, { vars, class: [own && "kept-in-view"] }, row.map(drawNode));
}

/** A group with a note is a seat. A list needs the table's whole width. @param {Wire.Node[]} nodes */
const isCardTable = (nodes) =>
  nodes.some((node) => node.node === "group" && node.note) &&
  !nodes.some(({ node }) => node === "answers");

/** A scene that is all words is set large, with no table under it. @param {Position} position */
export function isStage({ table: nodes }) {
  const all = leaves(nodes);
  const isPicture = (/** @type {Wire.Leaf} */ node) =>
    isHand(node) || (isGrid(node) && !isWords(node));
  const isStaged = (/** @type {Wire.Leaf} */ node) =>
    node.node === "prompt" || node.node === "answers" || isWords(node);
  return all.some(isStaged) && !all.some(isPicture);
}

/** A stage has the sentences itself. @param {Position} position @param {Wire.Figure[]} [more] */
export function aside(position, more = []) {
  const staged = isStage(position);
  const nodes = position.scene.aside?.filter(({ node }) => !staged || node !== "text") ?? [];
  return h("div.aside", {}, ...[...nodes, ...more].map((node) => draw(node, {})));
}

/** A game's picture in the lobby, or else its initial on a card. @param {Wire.GameInfo} game */
export const cover = ({ cover: node, title }) =>
  draw(node ?? { node: "cards", cards: [{}, { rank: [...title][0] }] }, {});

/** Groups that follow each other share a row, but a prominent one has its own. @param {Wire.Node[]} nodes */
function inRows(nodes) {
  /** @type {Wire.Node[][]} */
  const rows = [];
  const shares = (/** @type {Wire.Node=} */ node) => node?.node === "group" && !node.prominent;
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

/** @param {Wire.Node} node @param {Drawing} drawing @returns {One} */
function draw(node, drawing) {
  switch (node.node) {
    case "group":
      return group(node, drawing);
    case "grid":
      return isWords(node) ? WORDS.need()?.words(node, drawing) : grid(node, drawing);
    case "prompt":
      return STAGE.need()?.prompt(node);
    case "answers":
      return STAGE.need()?.answers(node, drawing);
    case "cards":
      return (!node.fan || CARD_TABLE.need()) && cards(node, drawing);
    case "dice":
      return dice(node, drawing);
    case "figure":
      return figure(node);
    case "text":
      return node.text && h("p.text", { class: [node.colour] }, node.text);
  }
}

/** @param {Wire.Group} node @param {Drawing} drawing */
function group({ title, nodes, active, prominent, note, muted }, drawing) {
  const pictured = (/** @type {Wire.Leaf} */ node) => isGrid(node) || isHand(node);
  const notes = nodes.filter((node) => !pictured(node)).map((node) => draw(node, drawing));
  return h(
    "div.group",
    {
      role: "group",
      "aria-label": title,
      class: [active && "active", prominent && "prominent", muted && "out"],
    },
    h(
      "p.plate",
      {},
      h("bdi", {}, title),
      note && [" ", h("small", {}, note)],
      active && unseen(", to play"),
      muted && unseen(", out of play"),
    ),
    nodes.filter(pictured).map((node) => draw(node, { ...drawing, atOthersSeat: !prominent })),
    notes.length > 0 && h("div.remarks", {}, notes),
  );
}

/** @param {Wire.Figure} node */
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

/** @param {Wire.Node[]} row */
const kindOf = (row) =>
  leaves(row).some(isGrid) ? "boards" : leaves(row).some(isHand) ? "hands" : "notes";

/** In lines of cards, of which each holds four hands. @param {Wire.Node[]} row */
const heightOf = (row) =>
  ({ boards: 2, hands: Math.ceil(row.length / 4), notes: row.length / 4 })[kindOf(row)];

const isGrid = (/** @type {Wire.Leaf} */ { node }) => node === "grid";
const isWords = (/** @type {Wire.Node} */ node) => node.node === "grid" && node.look === "words";
const isHand = (/** @type {Wire.Leaf} */ { node }) => node === "cards" || node === "dice";
