// Moves from one cell to another: tap the piece, tap where it goes, and answer what is left to ask.

/** @import {Position} from "../session/position.js" */
/** @import {Drawing} from "./table.js" */
import { leaves } from "../session/position.js";
import { capitalised } from "../ui/parts.js";
import { cellName, isWaiting } from "./grids.js";

/** The names of the cells tapped so far, which a rival's optional move must not undo. */
const tapped = { turn: "", from: "", to: "" };

/** @param {Position} position */
function onBoard({ table, choices, turn }) {
  const grid = leaves(table).find((node) => node.node === "grid");
  const named = grid?.rows.flatMap((cells, row) =>
    cells.map((cell, column) => /** @type {const} */ ([cell, cellName(grid, row, column)])),
  );
  const names = new Map(named);
  const known = new Set(/** @type {Iterable<unknown>} */ (names.values()));
  const moves = choices.filter(({ fields }) => known.has(fields?.from) && known.has(fields?.to));
  if (tapped.turn !== turn || !between(moves, tapped.from).length) {
    Object.assign(tapped, { turn, from: "", to: "" });
  }
  return { names, moves };
}

/** @param {Wire.Choice[]} moves @param {string} from @param {string} [to] Without it: to anywhere. */
const between = (moves, from, to) =>
  moves.filter(({ fields }) => fields?.from === from && (to === undefined || fields.to === to));

/** @param {Position} position @param {Drawing} drawing @returns {Drawing["select"]} */
export function selectCells(position, drawing) {
  const { names, moves } = onBoard(position);
  const waiting = moves.find(({ action }) => isWaiting(drawing, action))?.fields;
  return (cell) => {
    const name = names.get(cell) ?? "";
    const arriving = between(moves, tapped.from, name);
    if (arriving.length) {
      const onclick = () => {
        tapped.to = name;
        return arriving.length === 1 && drawing.pick?.(arriving[0].action);
      };
      const asked = name === tapped.to && arriving.length > 1;
      const props = { onclick, "aria-pressed": asked || name === waiting?.to };
      return { ...props, class: ["target"], "aria-description": `Move here from ${tapped.from}` };
    }
    if (!between(moves, name).length) return undefined;
    const held = name === tapped.from;
    const onclick = () => Object.assign(tapped, { from: held ? "" : name, to: "" });
    return { onclick, "aria-pressed": held, class: [held ? "held" : "movable"] };
  };
}

/** The choices that are left for buttons: first any that tell apart the moves between the two cells. @param {Position} position @returns {Wire.Choice[]} */
export function offBoard(position) {
  const { moves } = onBoard(position);
  const alike = between(moves, tapped.from, tapped.to);
  if (alike.length < 2) return position.choices.filter((choice) => !moves.includes(choice));
  return alike.map(({ action, label, fields: { from: _from, to: _to, ...rest } = {} }) => ({
    action,
    label: capitalised(Object.values(rest).join(" ")) || label,
  }));
}
