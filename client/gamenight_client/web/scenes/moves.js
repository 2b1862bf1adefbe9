// The moves that no piece makes: buttons, a pad of arrows, and forms that go field by field.

/** @import {Player} from "../player.js" */
/** @import {Position} from "../session/position.js" */
import { labelled } from "../session/sentences.js";
import { h } from "../ui/dom.js";
import { icon, unseen } from "../ui/parts.js";
import { directionOf, oncePerTap } from "./input.js";

/** What has been filled in so far, which a rival's move must not undo. */
const draft = { turn: "", values: /** @type {Map<string, string>} */ (new Map()) };

/** How a piece makes its move. @param {Player} player @param {Position} position */
export function picker({ model, actions }, position) {
  const move = (/** @type {unknown} */ action) => actions.move(action);
  if (!model.playing) return undefined;
  return position.scene.rapid ? move : oncePerTap(move);
}

/** @param {Player} player @param {Position} position */
export function moves(player, position) {
  const { scene, choices, state } = position;
  const turn = `${state.match} ${state.turn}`;
  if (draft.turn !== turn) Object.assign(draft, { turn, values: new Map() });
  const choose = (/** @type {Scene.Choice} */ choice) => player.actions.choose(choice);
  const press = scene.rapid ? choose : oncePerTap(choose);
  const buttons = choices.filter((choice) => !choice.fields);
  const arrows = buttons.length > 1 && buttons.every(directionOf);
  const labels = new Set(choices.filter((choice) => choice.fields).map((choice) => choice.label));
  const forms = [...labels].map((label) =>
    form(
      player,
      choices.filter((choice) => choice.fields && choice.label === label),
    ),
  );
  const hint = scene.hint ?? (state.legal.length > 0 && scene.question);
  const all = [...forms.map((each) => each.choice), ...buttons];
  const favourite = all.find((choice) => choice.default);
  return [
    hint && h("p.hint", {}, hint),
    forms.map((each) => each.fields),
    h(
      "div.choices",
      { class: [arrows && "arrows"] },
      all.map((choice) => moveButton(choice, press, arrows, !favourite || choice === favourite)),
    ),
  ];
}

/**
 * @param {Scene.Choice} choice @param {(choice: Scene.Choice) => unknown} press
 * @param {boolean} asArrow @param {boolean} favourite
 */
function moveButton(choice, press, asArrow, favourite) {
  const { label, note, keys, refusal, fields } = choice;
  const props = { key: label, "aria-disabled": Boolean(refusal), onclick: () => press(choice) };
  if (asArrow) {
    return h(
      "button.button",
      { ...props, class: [directionOf(choice)] },
      icon("send"),
      unseen(label),
    );
  }
  return h(
    "button.button.big",
    { ...props, class: [favourite && "main"] },
    fields ? `${label} ${Object.values(fields).join(" · ")}` : label,
    note && h("small", {}, note),
    keys && h("kbd", { "aria-hidden": true }, keys[0]),
  );
}

/** Each field offers only what the earlier ones leave. @param {Player} player @param {Scene.Choice[]} choices */
function form({ shell }, choices) {
  let left = choices;
  const fields = Object.keys(choices[0].fields ?? {}).map((name) => {
    const id = `${choices[0].label} ${name}`;
    const read = (/** @type {Scene.Choice} */ choice) => String(choice.fields?.[name]);
    const values = [...new Set(left.map(read))];
    const value = values.find((each) => each === draft.values.get(id)) ?? values[0];
    left = left.filter((choice) => read(choice) === value);
    const set = (/** @type {string} */ next) => {
      draft.values.set(id, next);
      shell.redraw();
    };
    return stepper(labelled(name), values, value, set);
  });
  return { choice: left[0], fields: h("div.steppers", { key: choices[0].label }, fields) };
}

/** @param {string} label @param {string[]} values @param {string} value @param {(value: string) => void} set */
function stepper(label, values, value, set) {
  /** @param {number} by @param {string} sign @param {string} word */
  const step = (by, sign, word) => {
    const next = values[values.indexOf(value) + by];
    const props = { "aria-label": `${label}: ${word}`, "aria-disabled": next === undefined };
    return h("button.round", { ...props, onclick: () => next === undefined || set(next) }, sign);
  };
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => set(target.value);
  // Keyed by being chosen: an option that a person has once picked no longer heeds `selected`.
  const options = values.map((each) =>
    h("option", { key: `${each} ${each === value}`, value: each, selected: each === value }, each),
  );
  return h(
    "div.stepper",
    {},
    h("small", { "aria-hidden": true }, label),
    step(-1, "−", "previous"),
    h("select", { "aria-label": label, onchange }, options),
    step(1, "+", "next"),
  );
}
