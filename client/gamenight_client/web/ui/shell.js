// What surrounds every screen: redrawing, the sheet over it, notices, and what a screen reader says.

/** @import {Child, Sketch} from "./dom.js" */
import { Refused } from "../session/link.js";
import { h, patch } from "./dom.js";
import { iconButton } from "./parts.js";
import { Toasts } from "./toasts.js";

const TICK_MS = 250;
const MOST_SPOKEN = 30;
const KEPT_IN_VIEW = ".banner.timed:not(.live-board *), .room .banner, .sheet-head";

/**
 * @typedef {object} Sheet
 * @property {string} title
 * @property {Child} body
 * @property {boolean} [wide]
 * @property {string} [key] While this stays, so does what was typed. By default it is the title.
 * @typedef {object} View All that is on show.
 * @property {Sketch} screen
 * @property {string} trouble What is wrong with the connection, for as long as it is.
 * @property {Sheet} [sheet]
 * @property {Child} [overSheet] The banners that a sheet must not hide.
 * @typedef {{view: () => View, closeSheet?: () => void, drawn?: () => void}} Page
 */

const find = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

export class Shell {
  toasts = new Toasts();
  #dialog = /** @type {HTMLDialogElement} */ (find("sheet"));
  #showing = false;
  #due = false;
  /** @type {string[]} */
  #toSay = [];
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    const close = () => page.closeSheet?.();
    // The browser closes the dialog itself, on Escape or a phone's back button.
    this.#dialog.addEventListener("close", () => this.redraw());
    this.#dialog.addEventListener("click", ({ target }) => target === this.#dialog && close());
    // Whatever is tapped, pressed or swiped may change what is shown.
    for (const name of ["resize", "click", "keydown", "pointerup"]) {
      addEventListener(name, () => this.redraw());
    }
    // So no button needs to handle its own refusal.
    addEventListener("unhandledrejection", (event) => {
      if (!(event.reason instanceof Refused)) return;
      event.preventDefault();
      this.notify(event.reason.message);
    });
    setInterval(() => {
      if (document.hidden) return;
      if (this.toasts.age(TICK_MS) || document.querySelector(".clock, .big-screen")) this.redraw();
    }, TICK_MS);
    this.redraw();
  }

  get covered() {
    return this.#dialog.open;
  }

  /** Show a sentence for a moment. @param {string} text @param {boolean} [urgent] */
  notify(text, urgent) {
    this.toasts.add(text, urgent);
    this.redraw();
  }

  /** Tell a screen reader, once it is settled whether a sheet is open. @param {string} text */
  say(text) {
    this.#toSay = [...this.#toSay, text].slice(-MOST_SPOKEN);
    this.redraw();
  }

  redraw() {
    if (!this.#due) requestAnimationFrame(() => this.#draw());
    this.#due = true;
  }

  #draw() {
    if (this.#showing && !this.covered) this.#page.closeSheet?.();
    this.#due = false;
    const view = this.#page.view();
    const root = find("screen");
    const [before, focused] = [root.firstChild, document.activeElement];
    patch(root, view.screen);
    this.#drawSheet(view);
    const front = this.covered ? this.#dialog : root;
    // An open dialog makes all else inert, and silent too.
    const notices = [view.trouble && h("p.notice.lasting", {}, view.trouble), this.toasts.draw()];
    patch(find("notices"), !this.covered && notices);
    patch(find("notices-in-sheet"), this.covered && notices);
    const log = find(this.covered ? "spoken-in-sheet" : "spoken");
    for (const text of this.#toSay.splice(0)) {
      log.appendChild(document.createElement("p")).textContent = text;
      if (log.childElementCount > MOST_SPOKEN) log.firstChild?.remove();
    }
    // Notices hide no clock, result or heading: they start below those, or fit above a sheet.
    const fitAbove = this.covered && find("notices-in-sheet").offsetHeight < this.#dialog.offsetTop;
    const last = [...front.querySelectorAll(KEPT_IN_VIEW)].at(-1);
    const moveDown = notices.flat().some(Boolean) && !fitAbove;
    const top = moveDown ? (last?.getBoundingClientRect().bottom ?? 0) : 0;
    document.body.style.setProperty("--below-clocks", `${top}px`);
    if (root.firstChild !== before || !focused?.isConnected) {
      const next = [...front.querySelectorAll('[tabindex="-1"], [data-first]')].at(-1);
      if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    }
    if (root.firstChild !== before) scrollTo(0, 0);
    this.#page.drawn?.();
  }

  /** @param {View} view */
  #drawSheet({ sheet, overSheet }) {
    this.#showing = sheet !== undefined;
    if (!sheet) this.#dialog.close();
    this.#dialog.classList.toggle("wide", sheet?.wide ?? false);
    const key = sheet?.key ?? sheet?.title;
    const close = iconButton("close", "Close", () => this.#page.closeSheet?.());
    const title = h("h2", { id: "sheet-title", tabindex: -1, autofocus: true }, sheet?.title);
    const head = h("div.sheet-head", { key }, title, close);
    const content = h("div.sheet-content", { key, tabindex: 0 }, sheet?.body);
    patch(find("sheet-body"), sheet && [overSheet, head, content].flat(2));
    if (sheet && !this.covered) this.#dialog.showModal();
  }
}
