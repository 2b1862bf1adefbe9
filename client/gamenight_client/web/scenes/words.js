// A board of words. One that is found is filled in, and one whose colour is secret is outlined.

/** @import {Drawing} from "./table.js" */
import { h } from "../ui/dom.js";
import { shape, unseen } from "../ui/parts.js";
import { isSide, pressing, SIGNS } from "./grids.js";

/** @param {Wire.Grid} node @param {Drawing} drawing */
export function words({ rows }, drawing) {
  const line = (/** @type {Wire.Cell[]} */ cells) => {
    const drawn = cells.map((cell) => word(cell, drawing));
    return h("div", { role: "row" }, drawn);
  };
  return h("div.word-board", { role: "table", "aria-label": "The board" }, rows.map(line));
}

/** @param {Wire.Cell} cell @param {Drawing} drawing */
function word(cell, drawing) {
  const { text = "", colour, secret, note, emphasis, words } = cell;
  const press = pressing(drawing, cell);
  const said = words ?? [text, colour, secret && "secret"].filter(Boolean).join(", ");
  const label = note ? `${said}, ${note}` : said;
  return h(
    "div.word",
    {
      role: "cell",
      class: [colour, colour && (secret ? "tinted" : "found"), emphasis, note && "noted"],
      vars: { letters: [...text].length },
    },
    colour && isSide(colour) && shape("sign", SIGNS[colour]),
    h("b", { "aria-hidden": true }, text),
    note && h("small", { key: note, "aria-hidden": true }, note),
    press ? h("button.pick", { "aria-label": label, ...press }) : unseen(label),
  );
}
