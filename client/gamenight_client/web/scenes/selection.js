// The pieces that are selected for a form's `pick`.

/** @import {Draft} from "../session/draft.js" */
/** @import {Piece} from "./table.js" */
import { Refused } from "../session/link.js";
import { leaves } from "../session/position.js";
import { piecesOf } from "./input.js";

export class Selection {
  /** Each piece that can be selected, by a name that tells it from others of its value. @type {Map<Piece, string>} */
  #names = new Map();
  #draft;
  #field;

  /** @param {Wire.PickInput} input @param {Wire.Node[]} table @param {Draft} draft */
  constructor({ field, count = 1 }, table, draft) {
    this.count = count;
    this.#draft = draft;
    this.#field = field;
    const pieces = leaves(table).flatMap(piecesOf);
    pieces.forEach((piece, place) => {
      const twins = pieces.slice(0, place).filter(({ value }) => value === piece.value);
      if (piece.value) this.#names.set(piece, `${twins.length} ${piece.value}`);
    });
  }

  /** In the table's order. */
  get pieces() {
    const chosen = JSON.parse(this.#draft.get(this.#field) ?? "[]");
    return [...this.#names.keys()].filter((piece) => chosen.includes(this.#names.get(piece)));
  }

  get missing() {
    return this.count - this.pieces.length;
  }

  /** The props of the button that selects it, if it can be selected. @param {Piece} piece */
  button(piece) {
    if (!this.#names.has(piece)) return undefined;
    const held = this.pieces.includes(piece);
    return {
      onclick: () => this.#toggle(piece),
      "aria-pressed": held,
      "aria-keyshortcuts": piece.key,
      class: [held ? "held" : "selectable"],
    };
  }

  /** @param {Piece} piece */
  async #toggle(piece) {
    const held = this.pieces.includes(piece);
    const others = this.count === 1 ? [] : this.pieces.filter((each) => each !== piece);
    if (others.length === this.count) {
      throw new Refused("illegal_action", `You have picked ${this.count}. Put one back first.`);
    }
    const names = (held ? others : [...others, piece]).map((each) => this.#names.get(each));
    this.#draft.set(this.#field, JSON.stringify(names));
  }
}
