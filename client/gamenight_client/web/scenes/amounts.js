// A form's numbers: buttons that step through a short range, and a slider for a wide one.

/** @import {Draft} from "../session/draft.js" */
import { h } from "../ui/dom.js";

const MOST_STEPPED = 20;

/** @param {Wire.NumberInput} input */
export const isWide = ({ least = 0, most = 9 }) => most - least > MOST_STEPPED;

/** Were the keyboard to close on a press, the button would move from under the finger. @param {Event} event */
export const keepFocus = (event) => event.preventDefault();

/** @param {Wire.NumberInput} input @param {Draft} draft @param {() => void} redraw */
export function numberField(input, draft, redraw) {
  const { field, label, least = 0, most = 9, presets = {} } = input;
  const value = draft.get(field) ?? String(least);
  const stops = isWide(input) ? sliderStops(least, most) : [];
  const stopAt = (/** @type {string} */ amount) =>
    String(stops.filter((stop, place) => place && stop <= Number(amount)).length);

  /** A field that has been touched no longer heeds its attribute. @param {HTMLElement} source @param {string} amount */
  const set = (source, amount) => {
    for (const each of source.closest(".typed-number")?.querySelectorAll("input") ?? []) {
      if (each !== source) each.value = each.type === "range" ? stopAt(amount) : amount;
    }
    draft.set(field, amount);
    redraw();
  };
  /** The props of a button that changes the number. @param {(now: number) => number} change */
  const setting = (change) => ({
    type: "button",
    onmousedown: keepFocus,
    onclick: (/** @type {{currentTarget: HTMLElement}} */ { currentTarget }) => {
      const wanted = change(Number(draft.get(field) ?? least));
      set(currentTarget, String(Math.min(Math.max(wanted, least), most)));
    },
  });
  /** @param {number} by @param {string} sign @param {string} word */
  const step = (by, sign, word) =>
    h("button.round", { "aria-label": `${label}: ${word}`, ...setting((now) => now + by) }, sign);
  const preset = (/** @type {[string, number]} */ [name, amount]) => {
    const props = { key: name, "aria-current": String(amount) === value, ...setting(() => amount) };
    return h("button.button", props, name);
  };
  const typed = h("input", {
    name: field,
    type: "number",
    value,
    min: least,
    max: most,
    required: true,
    inputmode: least >= 0 && "numeric",
    "aria-label": label,
    onfocus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => set(target, target.value),
  });
  const slider = h("input", {
    type: "range",
    max: stops.length - 1,
    value: stopAt(value),
    "aria-label": label,
    "aria-valuetext": value,
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
      set(target, String(stops[Number(target.value)])),
  });
  const buttons = Object.entries(presets).map(preset);
  const props = { key: field, "data-rapid": true, vars: { digits: String(most).length } };
  if (stops.length) {
    return h("div.typed-number.slid", props, h("div.presets", {}, buttons), slider, typed);
  }
  const caption = h("small", { "aria-hidden": true }, label);
  const stepped = [step(-1, "−", "less"), typed, step(1, "+", "more")];
  return h("div.typed-number", props, caption, stepped, buttons);
}

/** Round amounts, further apart as they grow: by 5 from 20, by 50 from 200, and so on. @param {number} least @param {number} most */
function sliderStops(least, most) {
  const stops = [];
  for (let stop = least; stop < most; ) {
    stops.push(stop);
    const digits = Math.floor(Math.log10(Math.abs(stop) / 2));
    const gap = digits < 1 ? 1 : 10 ** digits / 2;
    stop = (Math.floor(stop / gap) + 1) * gap;
  }
  return [...stops, most];
}
