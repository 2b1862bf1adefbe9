// Where each piece of a grid came from, when a move has pushed them all one way.

/** @typedef {{cell: Wire.Cell, row: number, column: number}} Placed */

/**
 * Pieces keep their order along a line. One that reads as before has slid, one that does not was
 * made of two, and the latest is new. A line that cannot be told so is left without motion.
 * @param {Wire.Cell[][]} before @param {Wire.Cell[][]} after @param {Wire.Direction} way
 */
export function origins(before, after, way) {
  /** @type {Map<Wire.Cell, Placed[]>} */
  const found = new Map();
  const earlier = lines(before, way);
  lines(after, way).forEach((line, place) => {
    const old = earlier[place] ?? [];
    const moved = line.filter(({ cell }) => cell.emphasis !== "last");
    const sources = moved.map(({ cell }) => old.splice(0, old[0]?.cell.text === cell.text ? 1 : 2));
    if (old.length) return;
    for (const [n, { cell }] of moved.entries()) found.set(cell, sources[n]);
  });
  return found;
}

/** The pieces of each line, from the side that they are pushed to. @param {Wire.Cell[][]} rows @param {Wire.Direction} way */
function lines(rows, way) {
  const placed = rows.map((cells, row) => cells.map((cell, column) => ({ cell, row, column })));
  const sideways = way === "left" || way === "right";
  return (sideways ? placed : placed[0].map((_, column) => placed.map((cells) => cells[column])))
    .map((line) => line.filter(({ cell }) => cell.text ?? cell.colour))
    .map((line) => (way === "right" || way === "down" ? line.reverse() : line));
}
