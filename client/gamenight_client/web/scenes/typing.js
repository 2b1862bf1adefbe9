// A scene's form: a move that is typed, slid or selected. Its draft outlasts updates, refusals and a reload.

/** @import {Player} from "../player.js" */
/** @import {Position} from "../session/position.js" */
/** @import {Drawing} from "./table.js" */
import { Draft } from "../session/draft.js";
import { Refused } from "../session/link.js";
import { h } from "../ui/dom.js";
import { followKeyboard } from "../ui/keyboard.js";
import { form } from "../ui/parts.js";
import { isWide, keepFocus, numberField } from "./amounts.js";
import { Selection } from "./selection.js";

export { keepFocus };

/** With no more than this many characters left, the field counts them down. */
const FEW_CHARACTERS = 15;

const FORM_ID = "typed-move";

const draft = new Draft();
followKeyboard();

/** Starts a new draft if something else is asked, and gives what is selected in it. @param {Position} position */
function follow({ scene: { form: asked }, state, table }) {
  // Labels and limits are left out, since they may change while the same thing is asked.
  const inputs = asked?.inputs.map((each) =>
    each.input === "text" ? each : [each.field, state.turn],
  );
  draft.follow(asked ? JSON.stringify([state.match, inputs, asked.action]) : "");
  const pick = asked?.inputs.find((each) => each.input === "pick");
  return pick && new Selection(pick, table, draft);
}

/** @param {Position} position @returns {Drawing["select"]} */
export function selectPieces(position) {
  const selection = follow(position);
  return (piece) => selection?.button(piece);
}

/** The form, and its button if that is to stand among the choices. @param {Player} player @param {Position} position */
export function typedMove({ actions, shell }, position) {
  const selection = follow(position);
  const asked = position.scene.form;
  if (!asked) return undefined;

  /** @param {Record<string, string>} typed */
  const send = async (typed) => {
    if (selection?.missing) throw new Refused("illegal_action", `Pick ${selection.missing} more.`);
    const values = asked.inputs.map(({ input, field }) => {
      if (input === "pick") return [field, selection?.pieces.map(({ value }) => value)];
      return [field, input === "number" ? Number(typed[field]) : typed[field]];
    });
    const sentFrom = draft.key;
    const accepted = await actions.move({ ...(asked.action ?? {}), ...Object.fromEntries(values) });
    if (accepted && draft.key === sentFrom) draft.clear();
    shell.redraw();
  };
  const redraw = () => shell.redraw();
  const inputs = asked.inputs.map((each) => {
    if (each.input === "text") return textField(each, redraw);
    if (each.input === "number") return numberField(each, draft, redraw);
    return h("p.hint", {}, position.scene.question ?? each.label);
  });
  const [first] = asked.inputs;
  const slid = asked.inputs.length === 1 && first.input === "number" && isWide(first);
  const apart = Boolean(slid || selection);
  const progress = selection && `${selection.pieces.length} of ${selection.count}`;
  const props = { form: FORM_ID, onmousedown: keepFocus, class: [apart && "big"] };
  const submit = h(
    "button.button.main",
    { ...props, "aria-disabled": Boolean(selection?.missing) },
    slid ? withAmount(asked.label, first) : asked.label,
    progress && h("small", { "aria-hidden": true }, progress),
  );
  if (progress) inputs.push(h("p.unseen", { role: "status" }, `${progress} picked`));
  const fields = form("typed", send, inputs, !apart && submit);
  // With a new key the fields are made afresh, which empties them and closes the keyboard.
  Object.assign(fields.props, { id: FORM_ID, key: draft.key });
  return { fields, submit: apart && submit };
}

/** As in "Bet 40", or "Raise to 40" where the input's label goes on from the form's. @param {string} verb @param {Wire.NumberInput} input */
function withAmount(verb, { field, label, least = 0 }) {
  const typed = draft.get(field) ?? String(least);
  return `${label.startsWith(verb) ? label : verb} ${typed && Number(typed).toLocaleString("en")}`;
}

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
