// Players' cards or dice, laid out round a table: the viewer's at the bottom, and the others clockwise.

/** @import {One} from "../ui/dom.js" */
import { leaves } from "../session/position.js";
import { h } from "../ui/dom.js";
import { isHeld } from "./hands.js";

/** From this many seats beside the bottom one, each side of the table takes one, and then two. */
const [ONE_A_SIDE, TWO_A_SIDE] = [3, 6];

/** @param {Wire.Node[]} nodes @param {(node: Wire.Node) => One} draw */
export function cardTable(nodes, draw) {
  const inHand = nodes.filter(isOwnFan);
  const seats = nodes.filter((node) => isSeat(node) && !isOwnFan(node));
  const middle = nodes.filter((node) => !isSeat(node) && !isOwnFan(node));
  const first = nodes.findIndex((node) => isOwn(node) || isOwnFan(node));
  const clockwise = [...nodes.slice(first + 1), ...nodes.slice(0, first + 1)];
  const others = clockwise.filter((node) => seats.includes(node) && !isOwn(node));
  const bottom = first < 0 ? others.splice(0, 1) : seats.filter(isOwn);
  // A group that is no seat is a dealer, who has the top of the table and faces all the players.
  const dealt = middle.some(({ node }) => node === "group");
  const usual = [ONE_A_SIDE, TWO_A_SIDE].filter((least) => others.length >= least).length;
  const aSide = dealt ? Math.ceil(others.length / 2) : usual;
  const isTrick = !middle.length && others.length === ONE_A_SIDE && seats.every(holdsOneCard);
  const left = others.splice(0, aSide);
  const right = others.splice(Math.max(others.length - aSide, 0));
  return h(
    "div.ring",
    {
      class: [aSide > 1 && "crowded", isTrick && "trick", dealt && "dealt"],
      vars: { across: others.length },
    },
    h("div.middle", {}, middle.map(draw)),
    h("div.seats.on-left", {}, left.map(draw)),
    h("div.seats.on-top", {}, others.map(draw)),
    h("div.seats.on-right", {}, right.map(draw)),
    h("div.at-bottom", { class: [first < 0 || isTrick ? "seats" : "own"] }, bottom.map(draw)),
    h("div.in-hand", {}, inHand.map(draw)),
  );
}

/** @param {Wire.Node} node */
const isOwn = (node) => node.node === "group" && node.prominent;

/** @param {Wire.Node} node */
const isSeat = (node) => node.node === "group" && (node.note || node.prominent);

/** @param {Wire.Node} node */
const isOwnFan = (node) => (isOwn(node) || node.node === "cards") && leaves([node]).some(isHeld);

/** @param {Wire.Node} seat */
function holdsOneCard(seat) {
  const [hand, ...more] = leaves([seat]);
  return hand?.node === "cards" && hand.cards.length <= 1 && !more.length;
}
