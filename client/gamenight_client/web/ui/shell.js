// What surrounds every screen: redrawing, the sheet over it, notices, and the screen reader's ear.

/** @import {Child, Sketch} from "./dom.js" */
import { Refused } from "../session/link.js";
import { h, patch } from "./dom.js";
import { iconButton } from "./parts.js";

const NOTICE_MS = 4000;
const READING_MS_A_LETTER = 40;
const MOST_SPOKEN = 30;

/** @typedef {{title: string, body: Child, wide?: boolean}} Sheet */

const find = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

export class Shell {
  #dialog = /** @type {HTMLDialogElement} */ (find("sheet"));
  /** @type {(() => Sheet | undefined)?} */
  #sheet = null;
  #showing = false;
  #notice = "";
  #noticeTimer = 0;
  #due = false;
  #screen;
  #trouble;

  /** @param {() => Sketch} screen @param {() => string} trouble What is wrong for as long as it is. */
  constructor(screen, trouble) {
    this.#screen = screen;
    this.#trouble = trouble;
    this.#dialog.addEventListener("cancel", () => this.close());
    // A phone's back button may close it without asking.
    this.#dialog.addEventListener("close", () => this.#showing && !this.covered && this.close());
    this.#dialog.addEventListener("click", ({ target }) => target === this.#dialog && this.close());
    addEventListener("resize", () => this.redraw());
    // So no button needs to handle its own refusal.
    addEventListener("unhandledrejection", (event) => {
      if (!(event.reason instanceof Refused)) return;
      event.preventDefault();
      this.notify(event.reason.message);
    });
    this.redraw();
  }

  get covered() {
    return this.#dialog.open;
  }

  /** @param {() => Sheet | undefined} sheet Asked at each redrawing. */
  open(sheet) {
    this.#sheet = sheet;
    this.notify("");
  }

  close() {
    this.#sheet = null;
    this.redraw();
  }

  /** Show a sentence for a moment. @param {string} text */
  notify(text) {
    this.#notice = text;
    clearTimeout(this.#noticeTimer);
    const ms = NOTICE_MS + READING_MS_A_LETTER * text.length;
    if (text) this.#noticeTimer = setTimeout(() => this.notify(""), ms);
    this.redraw();
  }

  /** Tell a screen reader. @param {string} text */
  say(text) {
    const ear = find(this.#dialog.open ? "spoken-in-sheet" : "spoken");
    ear.appendChild(document.createElement("p")).textContent = text;
    if (ear.childElementCount > MOST_SPOKEN) ear.firstChild?.remove();
  }

  redraw() {
    if (!this.#due) requestAnimationFrame(() => this.#draw());
    this.#due = true;
  }

  #draw() {
    this.#due = false;
    const root = find("screen");
    const [before, focused] = [root.firstChild, document.activeElement];
    patch(root, this.#screen());
    this.#drawSheet();
    // An open dialog makes all else inert, and silent too.
    const notices = [this.#trouble(), this.#notice].map((text, urgent) => {
      return text && h("p.notice", { key: text, class: [!urgent && "lasting"] }, text);
    });
    patch(find("notices"), !this.#dialog.open && notices);
    patch(find("notices-in-sheet"), this.#dialog.open && notices);
    if (root.firstChild !== before || !focused?.isConnected) {
      const within = this.#dialog.open ? this.#dialog : root;
      const next = [...within.querySelectorAll('[tabindex="-1"], [data-first]')].at(-1);
      if (next instanceof HTMLElement) next.focus({ preventScroll: true });
    }
    if (root.firstChild !== before) scrollTo(0, 0);
  }

  #drawSheet() {
    const sheet = this.#sheet?.();
    this.#showing = sheet !== undefined;
    if (!sheet) this.#dialog.close();
    this.#dialog.classList.toggle("wide", sheet?.wide ?? false);
    patch(
      find("sheet-body"),
      sheet && [
        h(
          "div.sheet-head",
          { key: sheet.title },
          h("h2", { id: "sheet-title", tabindex: -1 }, sheet.title),
          iconButton("close", "Close", () => this.close()),
        ),
        h("div.sheet-content", { key: sheet.title, tabindex: 0 }, sheet.body),
      ],
    );
    if (sheet && !this.#dialog.open) this.#dialog.showModal();
  }
}
