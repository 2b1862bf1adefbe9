// Cards and dice.

/** @import {Drawing} from "./table.js" */
/** @import {Child} from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { hueOf, icon, shape } from "../ui/parts.js";
import { pressing, SIGNS } from "./grids.js";

// Drawn, since a phone would turn the characters into emoji.
const SUITS = {
  spades: "M12 1C9 6 2 9 2 14c0 5 6 6 9 2c0 3-1 5-3 7h8c-2-2-3-4-3-7c3 4 9 3 9-2c0-5-7-8-10-13",
  hearts: "M12 23C9 17 1 13 1 7.5C1 1 10 0 12 7c2-7 11-6 11 .5C23 13 15 17 12 23",
  diamonds: "M12 0q4 7 9 12q-5 5-9 12q-4-7-9-12q5-5 9-12",
  clubs: "M9 10a5 5 0 116 0a5 5 0 11-2 6c0 3 1 5 3 7H8c2-2 3-4 3-7a5 5 0 11-2-6",
};
const COURT = {
  K: "M2 7l5 5 5-9 5 9 5-5-2 11H4zM4 19.5h16V22H4z",
  Q: "M1 9l5 4 1-8 3 6 2-9 2 9 3-6 1 8 5-4-4 9H5zM5 19.5h14V22H5z",
  J: "M12 1l9 3c0 9-2 15-9 19C5 19 3 13 3 4z",
};
/** Each pip is two digits: its column from 0 to 2, and its row from 0 to 12 in hexadecimal. */
const CARD_PIPS = [
  "10 1c",
  "10 16 1c",
  "00 20 0c 2c",
  "00 20 16 0c 2c",
  "00 20 06 26 0c 2c",
  "00 20 13 06 26 0c 2c",
  "00 20 13 06 26 19 0c 2c",
  "00 20 04 24 16 08 28 0c 2c",
  "00 20 12 04 24 08 28 1a 0c 2c",
];
/** @type {Record<string, string>} */
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };
/** On a phone, a fan of more cards is held in tiers, so that each card is as wide as a finger. */
const MOST_IN_A_TIER = 7;
/** Places in a square of nine. */
const DIE_PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {Wire.Cards} node @param {Drawing} drawing */
export const cards = (node, drawing) =>
  hand({ ...node, fan: isHeld(node) && !drawing.atOthersSeat }, node.cards, card, drawing);

/** Whether it is a fan in someone's hand. A few cards with a caption lie on the table, and only overlap. @param {Wire.Leaf} node */
export const isHeld = (node) =>
  node.node === "cards" && node.fan && (!node.caption || node.cards.length > MOST_IN_A_TIER);

/** @param {Wire.Dice} node @param {Drawing} drawing */
export const dice = (node, drawing) => hand(node, node.dice, die, drawing);

/**
 * @template {Wire.Card | Wire.Die} P
 * @param {{node: string, caption?: string, fan?: boolean}} node
 * @param {P[]} pieces @param {(piece: P) => Child} draw @param {Drawing} drawing
 */
function hand({ node: kind, caption, fan }, pieces, draw, drawing) {
  const count = pieces.length;
  const tier = Math.ceil(count / Math.ceil(count / MOST_IN_A_TIER));
  const presses = pieces.map((piece) => pressing(drawing, piece));
  const slots = pieces.map((piece, place) => {
    const words = pieceInWords(piece);
    const label = "secret" in piece ? `${words}, which only you see` : words;
    const press = presses[place];
    const inItsTier = Math.min(tier, count - place + (place % tier));
    const vars = { place, "from-middle": fan ? (place % tier) - (inItsTier - 1) / 2 : undefined };
    const props = { key: words, "aria-label": label, vars };
    const classes = [piece.emphasis, ...(press?.class ?? [])];
    return press
      ? h("button.slot.pick", { ...props, ...press, class: classes }, draw(piece))
      : h("span.slot", { ...props, class: classes, role: "img" }, draw(piece));
  });
  const offered = presses.some(Boolean);
  return h(
    "div.hand",
    { vars: { count, tier: fan && count ? tier : undefined } },
    h(`div.${kind}`, { class: [fan ? "fan" : offered && "spread", offered && "offered"] }, slots),
    caption && h("p.caption", {}, caption),
  );
}

/** For a screen reader. @param {Wire.Card & Wire.Die} piece */
function pieceInWords({ words, rank, suit, colour, face }) {
  if (rank && suit) return words ?? `${RANKS[rank] ?? rank} of ${suit}`;
  if (rank && colour) return words ?? `${colour} ${rank}`;
  return words ?? String(rank ?? face ?? "hidden");
}

/** @param {Wire.Card} card */
function card({ rank, suit, secret, colour }) {
  if (!rank) return h("span.card.back");
  const outline = suit ? SUITS[suit] : SIGNS[colour ?? ""];
  const sign = outline && shape("suit", outline);
  const corner = h("span.corner", {}, [...rank].length < 3 && rank, sign);
  return h(
    "span.card",
    {
      class: [suit ?? "plain", colour, secret && "secret"],
      vars: { letters: [...rank].length, hue: hueOf(rank) },
    },
    corner,
    suit ? middle(rank, SUITS[suit]) : h("b.numeral", {}, rank),
    suit && corner,
    secret && icon("eye"),
  );
}

/** @param {string} rank @param {string} suit Its outline. */
function middle(rank, suit) {
  if (rank === "J" || rank === "Q" || rank === "K") {
    return h("span.court", {}, shape("suit", COURT[rank]), shape("suit", suit));
  }
  const pips = CARD_PIPS[Number(rank) - 2]?.split(" ").map(([x, row]) => {
    const y = Number.parseInt(row, 16);
    return shape("suit", suit, { class: [y > 6 && "turned"], vars: { x, y } });
  });
  return pips ? h("span.pips", {}, pips) : shape("suit.ace", suit);
}

/** @param {Wire.Die} die */
function die({ face }) {
  if (!face) return h("span.die.back", {}, h("b", {}, "?"));
  const pip = (/** @type {string} */ at) =>
    h("i", { vars: { x: (Number(at) % 3) + 1, y: Math.floor(Number(at) / 3) + 1 } });
  return h("span.die", {}, DIE_PIPS[face - 1]?.split("").map(pip) ?? h("b", {}, face));
}
