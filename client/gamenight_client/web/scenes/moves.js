// The moves that no piece makes: buttons, a pad of arrows, and forms that go field by field.

/** @import {Player} from "../player.js" */
/** @import {Position} from "../session/position.js" */
import { h } from "../ui/dom.js";
import { capitalised, icon, unseen } from "../ui/parts.js";
import { picking } from "./grids.js";
import { directionOf } from "./input.js";
import { FORMS, FROM_TO } from "./on_demand.js";
import { goesFromTo, isStage } from "./table.js";

const WAITING = "Your move is sent when the connection is back. You can still change it.";

/** What has been filled in so far, which a rival's move must not undo. */
const draft = { turn: "", values: /** @type {Map<string, string>} */ (new Map()) };

/** @param {Player} player @param {Position} position */
export function moves(player, position) {
  const { scene, state, turn } = position;
  const choices = goesFromTo(position) ? FROM_TO.need()?.offBoard(position) : position.choices;
  const typing = scene.form ? FORMS.need() : FORMS.module;
  // Buttons that were drawn before the rest had come would move from under the finger.
  if (!choices || (scene.form && !typing)) return [];
  const typed = typing?.typedMove(player, position);
  if (draft.turn !== turn) Object.assign(draft, { turn, values: new Map() });
  const waiting = player.actions.waitingMove;
  const buttons = choices.filter((choice) => !choice.fields);
  const arrows = buttons.length > 1 && buttons.every(directionOf);
  const labels = new Set(choices.filter((choice) => choice.fields).map((choice) => choice.label));
  const withLabel = (/** @type {string} */ label) =>
    choices.filter((choice) => choice.fields && choice.label === label);
  const forms = [...labels].map((label) => form(player, withLabel(label)));
  const usualHint = scene.hint ?? (state.legal.length > 0 && !scene.form && scene.question);
  const hint = waiting === undefined ? usualHint : WAITING;
  const all = [...forms.map((each) => each.choice), ...buttons];
  const favourite = all.find((choice) => choice.default);
  // Next to a form, a stage or pieces that move, buttons are the lesser way to move.
  const besideTheMove = scene.form || isStage(position) || goesFromTo(position);
  const drawn = all.map((choice) => {
    const pick = () => player.actions.choose(choice);
    const props = picking({ pick, waiting }, choice.action);
    return moveButton(choice, props, arrows, favourite ? choice === favourite : !besideTheMove);
  });
  return [
    hint && h("p.hint", {}, hint),
    typed?.fields,
    ...forms.map((each) => each.fields),
    h(
      "div.choices",
      {
        key: "moves",
        class: [arrows && "arrows"],
        "data-rapid": scene.rapid,
        onmousedown: typed && typing?.keepFocus,
      },
      drawn,
      typed?.submit,
    ),
  ];
}

/** @param {Wire.Choice} choice @param {object} press @param {boolean} asArrow @param {boolean} favourite */
function moveButton(choice, press, asArrow, favourite) {
  const { label, note, keys, refusal, fields } = choice;
  const props = { key: label, "aria-disabled": Boolean(refusal), ...press };
  if (asArrow) {
    const arrow = [icon("send"), unseen(label)];
    return h("button.button", { ...props, class: [directionOf(choice)] }, arrow);
  }
  return h(
    "button.button.big",
    { ...props, class: [favourite && "main"] },
    fields ? `${label} ${note ?? Object.values(fields).join(" · ")}` : label,
    !fields && note && h("small", {}, note),
    keys && h("kbd", { "aria-hidden": true }, keys[0]),
  );
}

/** Each field offers only what the earlier ones leave. @param {Player} player @param {Wire.Choice[]} choices */
function form({ shell }, choices) {
  let left = choices;
  const fields = Object.keys(choices[0].fields ?? {}).map((name) => {
    const id = `${choices[0].label} ${name}`;
    const read = (/** @type {Wire.Choice} */ choice) => String(choice.fields?.[name]);
    const values = [...new Set(left.map(read))];
    const value = values.find((each) => each === draft.values.get(id)) ?? values[0];
    left = left.filter((choice) => read(choice) === value);
    const set = (/** @type {string} */ next) => {
      draft.values.set(id, next);
      shell.redraw();
    };
    return stepper(capitalised(name.replaceAll("_", " ")), values, value, set);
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
    { "data-rapid": true },
    h("small", { "aria-hidden": true }, label),
    step(-1, "−", "previous"),
    h("select", { "aria-label": label, onchange }, options),
    step(1, "+", "next"),
  );
}
