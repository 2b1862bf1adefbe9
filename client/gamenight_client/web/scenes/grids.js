// Grids: marks that are written, discs that drop, and tiles that slide.

/** @import {Drawing, Piece} from "./table.js" */
/** @import {Props} from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { shape, unseen } from "../ui/parts.js";
import { origins } from "./slides.js";

const HOTTEST_RANK = 12;
/** Up to this many, a board needs no letters and numbers along its edges. */
const PLAIN_ROWS = 3;
/** Colour is never the only difference between sides. @type {Record<string, string>} */
export const SIGNS = {
  red: "M12 2l3 6.6 7 .8-5.2 4.9 1.4 7.1-6.2-3.6-6.2 3.6 1.4-7.1L2 9.4l7-.8z",
  black: "M12 3a9 9 0 100 18a9 9 0 000-18M12 7a5 5 0 110 10a5 5 0 010-10",
  white: "M12 7a5 5 0 100 10a5 5 0 000-10",
  blue: "M12 2l10 10-10 10L2 12z",
  green: "M12 2l10 17H2z",
  yellow: "M5 5h14v14H5z",
};

/** @param {string} [colour] */
export const isSide = (colour = "") => colour in SIGNS;

/** @param {Wire.Cell} cell */
const face = ({ text, colour }) =>
  (colour ? text?.replace(/[♔-♟]/, solid) : text) ??
  (colour && isSide(colour) && shape("sign", SIGNS[colour]));

/** A chessman that is outlined could not be painted, and a phone would make an emoji of a pawn. @param {string} man */
const solid = (man) => `${"♚♛♜♝♞♟"["♔♕♖♗♘♙".indexOf(man)] ?? man}\ufe0e`;

/** @param {Wire.Cell} cell */
export const disc = (cell) => piece(cell, "discs");

/** @param {Drawing} drawing @param {unknown} action */
export const isWaiting = ({ waiting }, action) =>
  waiting !== undefined && JSON.stringify(waiting) === JSON.stringify(action);

/** The props of a button that makes this move. @param {Drawing} drawing @param {unknown} action */
export const picking = (drawing, action) => ({
  onclick: () => action !== undefined && drawing.pick?.(action),
  "aria-pressed": isWaiting(drawing, action),
});

/** The props of a piece's button, if it has one. @param {Drawing} drawing @param {Piece} piece @returns {Props | undefined} */
export const pressing = (drawing, piece) =>
  drawing.select?.(piece) ??
  (drawing.pick && piece.action !== undefined ? picking(drawing, piece.action) : undefined);

/** @param {Wire.Grid} grid @param {number} row @param {number} column */
const labelsOf = ({ column_labels, row_labels }, row, column) => [
  column_labels?.[column] ?? String.fromCharCode(97 + column),
  row_labels?.[row] ?? String(row + 1),
];

/** @param {Wire.Grid} grid @param {number} row @param {number} column */
export const cellName = (grid, row, column) => labelsOf(grid, row, column).join("");

/** @param {Wire.Grid} node @param {Drawing} drawing */
export function grid(node, drawing) {
  const { pick, was, frame } = drawing;
  const { rows, look = "marks", drop, slid, chequered } = node;
  const ownLabels = node.column_labels || node.row_labels;
  const labelled = !drop && (ownLabels || (look !== "tiles" && rows.length > PLAIN_ROWS));
  const before = was?.get(node);
  const earlier = before?.node === "grid" ? before.rows : undefined;
  const came = slid && earlier ? origins(earlier, rows, slid) : undefined;

  /** @param {Wire.Cell} cell @param {number} row @param {number} column */
  const pieces = (cell, row, column) => {
    const from = came?.get(cell) ?? [];
    const slide = (/** @type {(typeof from)[0]} */ old, /** @type {string} */ motion) =>
      piece(old.cell, look, frame, motion, { dx: old.column - column, dy: old.row - row });
    if (from.length === 1) return slide({ ...from[0], cell }, "slides");
    if (from.length)
      return [...from.map((old) => slide(old, "merges")), piece(cell, look, frame, "pops")];
    const fresh = came || (earlier && looks(earlier[row]?.[column] ?? {}) !== looks(cell));
    const motion = fresh ? (drop ? "drops" : "appears") : "";
    return piece(cell, look, came ? frame : looks(cell), motion, { dy: -row - 1 });
  };

  /** @param {Wire.Cell} cell @param {number} row @param {number} column */
  const square = (cell, row, column) => {
    const [letter, number] = labelsOf(node, row, column);
    const words = drop ? inWords(cell) : `${letter}${number}, ${inWords(cell)}`;
    const press = !drop && pressing(drawing, cell);
    const corner = [!ownLabels && !row && letter, !column && number];
    return h(
      "div.cell",
      { role: "cell", class: [cell.emphasis, chequered && (row + column) % 2 && "dark"] },
      labelled && corner.some(Boolean) && h("i", { "aria-hidden": true }, corner),
      labelled &&
        ownLabels &&
        row === rows.length - 1 &&
        h("i.file", { "aria-hidden": true }, letter),
      looks(cell) && pieces(cell, row, column),
      press ? h("button.pick", { "aria-label": words, ...press }) : unseen(words),
    );
  };

  // These stay between turns, so that the keyboard's focus does.
  const chutes = rows[0].map((_, column) => {
    const landing = rows.findIndex((cells) => cells[column].action !== undefined);
    const action = rows[landing]?.[column].action;
    const props = {
      "aria-label": `Column ${column + 1}`,
      "aria-disabled": landing < 0,
      vars: { landing },
    };
    return h("button.pick", { ...props, ...picking(drawing, action) }, column + 1);
  });
  const lines = rows.map((cells, row) => {
    const squares = cells.map((cell, column) => square(cell, row, column));
    return h("div", { role: "row" }, squares);
  });
  const won = rows.some((cells) => cells.some((cell) => cell.emphasis === "win"));
  return h(
    "div.fit",
    { vars: { rows: rows.length, columns: rows[0].length } },
    h(
      "div.board",
      { class: [look, chequered && "chequered", drop && "drop", won && "won"] },
      h("div.cells", { role: "table", "aria-label": "The board" }, lines),
      drop && pick && h("div.chutes", {}, chutes),
    ),
  );
}

/**
 * @param {Wire.Cell} cell @param {string} look
 * @param {unknown} [key] With a new one, the motion starts again.
 * @param {string} [motion] @param {Record<string, number>} [vars]
 */
function piece(cell, look, key, motion, vars) {
  const { text = "", colour, rank } = cell;
  const heat = look === "tiles" && rank && `rank-${Math.min(rank, HOTTEST_RANK)}`;
  return h(
    `span.${look.slice(0, -1)}`,
    {
      key,
      "aria-hidden": true,
      class: [colour, heat, motion],
      vars: { ...vars, letters: [...text].length },
    },
    face(cell),
  );
}

/** Empty for an empty cell. @param {Wire.Cell} cell */
const looks = ({ text, colour, rank }) => [text, colour, rank].join("");

/** @param {Wire.Cell} cell */
function inWords({ words, text, colour, emphasis }) {
  const note = emphasis ? { last: ", latest", win: ", winning" }[emphasis] : "";
  return (words ?? text ?? colour ?? "empty") + note;
}
