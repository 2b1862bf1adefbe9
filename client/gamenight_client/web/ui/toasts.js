// Sentences that show for a moment. If many come at once, they wait their turn.

import { h } from "./dom.js";

const MOST_SHOWN = 3;
const TOAST_MS = 4000;
const READING_MS_A_LETTER = 40;

export class Toasts {
  /** @type {{text: string, urgent: boolean, msLeft: number}[]} */
  #queue = [];

  /** The first that needs the guest, if any does. */
  get urgent() {
    return this.#queue.find((toast) => toast.urgent)?.text;
  }

  /** @param {string} text */
  add(text, urgent = false) {
    const msLeft = TOAST_MS + READING_MS_A_LETTER * text.length;
    this.#queue = [...this.#queue.filter((toast) => toast.text !== text), { text, urgent, msLeft }];
  }

  /** The guest has gone elsewhere, so what needed them is over. */
  dropUrgent() {
    this.#queue = this.#queue.filter((toast) => !toast.urgent);
  }

  /** Count this much time in view. Returns whether any has gone. @param {number} ms */
  age(ms) {
    const { length } = this.#queue;
    for (const toast of this.#queue.slice(0, MOST_SHOWN)) toast.msLeft -= ms;
    this.#queue = this.#queue.filter((toast) => toast.msLeft > 0);
    return this.#queue.length < length;
  }

  draw() {
    return this.#queue
      .slice(0, MOST_SHOWN)
      .map(({ text, urgent }) => h("p.notice", { key: text, class: [urgent && "urgent"] }, text));
  }
}
