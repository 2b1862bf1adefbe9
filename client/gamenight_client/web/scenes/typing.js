// A scene's form: a move that is typed. Its draft outlasts updates, refusals and a reload.

/** @import {Player} from "../player.js" */
/** @import {Position} from "../session/position.js" */
import { Draft } from "../session/draft.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/parts.js";

/** With no more than this many characters left, the field counts them down. */
const FEW_CHARACTERS = 15;

const draft = new Draft();

/** @param {Player} player @param {Position} position */
export function typedMove({ actions, shell }, { scene, state }) {
  const asked = scene.form;
  // The label is left out, since it may change while the same thing is asked.
  draft.follow(asked ? JSON.stringify([state.match, asked.inputs, asked.action]) : "");
  if (!asked) return null;

  /** @param {Record<string, string>} typed */
  const send = async (typed) => {
    const values = asked.inputs.map(({ input, field }) => [
      field,
      input === "number" ? Number(typed[field]) : typed[field],
    ]);
    const sentFrom = draft.key;
    const accepted = await actions.move({ ...(asked.action ?? {}), ...Object.fromEntries(values) });
    if (accepted && draft.key === sentFrom) draft.clear();
    shell.redraw();
  };
  const fields = asked.inputs.map((each) =>
    each.input === "text" ? textField(each, () => shell.redraw()) : numberField(each),
  );
  const submit = h("button.button.main", { onmousedown: keepFocus }, asked.label);
  // With a new key the fields are made afresh, which empties them and closes the keyboard.
  return h("div", { key: draft.key }, form("typed", send, fields, submit));
}

/** Were the keyboard to close on a press, the button would move from under the finger. @param {Event} event */
const keepFocus = (event) => event.preventDefault();

/** @param {Wire.TextInput} input @param {() => void} redraw */
function textField({ field, label, most_characters: most = 80 }, redraw) {
  const value = draft.get(field) ?? "";
  const left = most - value.length;
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    draft.set(field, target.value);
    redraw();
  };
  const props = { name: field, value, oninput, maxlength: most, required: true, dir: "auto" };
  const hints = { autocomplete: "off", enterkeyhint: "send", placeholder: label };
  return h(
    "div.typed-text",
    { key: field },
    h("input", { ...props, ...hints, "aria-label": label }),
    left <= FEW_CHARACTERS && h("small", {}, `${left} left`),
  );
}

/** @param {Wire.NumberInput} input */
function numberField({ field, label, least = 0, most = 9, presets = {} }) {
  /** The props of a button that changes the number. @param {(now: number) => number} change */
  const setting = (change) => ({
    type: "button",
    onmousedown: keepFocus,
    onclick: (/** @type {{currentTarget: HTMLElement}} */ { currentTarget }) => {
      const input = currentTarget.parentElement?.querySelector("input");
      if (!input) return;
      input.value = String(Math.min(Math.max(change(Number(input.value)), least), most));
      draft.set(field, input.value);
    },
  });
  /** @param {number} by @param {string} sign @param {string} word */
  const step = (by, sign, word) =>
    h("button.round", { "aria-label": `${label}: ${word}`, ...setting((now) => now + by) }, sign);
  const preset = (/** @type {[string, number]} */ [name, value]) =>
    h("button.button", { key: name, ...setting(() => value) }, name);
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    draft.set(field, target.value);
  const props = { name: field, value: draft.get(field) ?? least, oninput, min: least, max: most };
  const hints = { type: "number", required: true, inputmode: least >= 0 && "numeric" };
  return h(
    "div.typed-number",
    { key: field, "data-rapid": true, vars: { digits: String(most).length } },
    h("small", { "aria-hidden": true }, label),
    step(-1, "−", "less"),
    h("input", { ...props, ...hints, "aria-label": label }),
    step(1, "+", "more"),
    Object.entries(presets).map(preset),
  );
}
