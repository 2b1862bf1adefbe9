// The server answers faster than a finger bounces, so a second tap would press whatever has taken
// the first control's place. After a tap, a transparent shield therefore lies under the finger for
// a moment. A second Enter is absorbed likewise. Controls inside `data-rapid` are left unshielded.

const SHIELD_MS = 400;
const BURST_MS = 1000;

export class Shield {
  /** What it is up against, if it is up. @type {"tap" | "enter" | undefined} */
  #against;
  /** @type {{control: Element, event: MouseEvent}?} */
  #rapidTap = null;
  #timer = 0;
  #awaitsAnswer;

  /** @param {() => boolean} awaitsAnswer It stays up while the server has yet to answer. */
  constructor(awaitsAnswer) {
    this.#awaitsAnswer = awaitsAnswer;
    addEventListener("click", (event) => this.#tapped(event), { capture: true });
    addEventListener("keydown", (event) => this.#pressed(event), { capture: true });
    // Tapping the shield must not take the focus away either.
    addEventListener("mousedown", (event) => within(event, ".shield") && event.preventDefault());
  }

  /** If it is up, start its time again. */
  extend() {
    if (!this.#against) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.#awaitsAnswer() || document.querySelector(".shield:active")) this.extend();
      else this.#set(undefined);
    }, SHIELD_MS);
  }

  /** Call this after each drawing. A burst of taps must not run on when its control has gone. */
  coverVanishedControl() {
    if (!this.#rapidTap || this.#rapidTap.control.isConnected) return;
    const { event } = this.#rapidTap;
    this.#rapidTap = null;
    if (performance.now() - event.timeStamp < BURST_MS) this.#set("tap", event);
  }

  /** @param {MouseEvent} event */
  #tapped(event) {
    const control = within(event, "button, .shield");
    if (!control || !event.detail) return; // A click that a key made has no detail.
    // Only the latest tap counts, or an earlier one could draw the shield from under the finger.
    this.#rapidTap = within(event, "[data-rapid]") ? { control, event } : null;
    if (!this.#rapidTap) this.#set("tap", event);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const isEnter = event.key === "Enter" && !within(event, "[data-rapid]");
    if (isEnter && (event.repeat || this.#against === "enter")) {
      event.preventDefault();
      event.stopPropagation();
    }
    this.#set(isEnter ? "enter" : undefined);
  }

  /** @param {"tap" | "enter" | undefined} against @param {MouseEvent} [tap] */
  #set(against, tap) {
    this.#against = against;
    // An open dialog lies above all else, so it has a shield of its own.
    for (const shield of document.querySelectorAll(".shield")) {
      if (!(shield instanceof HTMLElement)) continue;
      shield.hidden = !tap;
      if (tap) Object.assign(shield.style, { left: `${tap.x}px`, top: `${tap.y}px` });
    }
    this.extend();
  }
}

/** @param {Event} event @param {string} selector */
const within = ({ target }, selector) => target instanceof Element && target.closest(selector);
