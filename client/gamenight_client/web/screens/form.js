// A form, drawn from the server's fields. The server reads and checks what is filled in.

/** @import {Player} from "../player.js" */
import { h } from "../ui/dom.js";
import { form, valuesOf } from "../ui/parts.js";
import { rules } from "./lobby_sheets.js";
import { take } from "./offers.js";

/** A field with more help than this takes a whole row. */
const SHORT_HELP_CHARACTERS = 50;
/** A longer list of guests gets a search box. */
const FEW_GUESTS = 20;

/** @param {Player} player @param {Wire.FormScreen} screen */
export function formSheet(player, { title, game, fields, offers: [offer] }) {
  const { model, actions } = player;
  /** Only the fields that shape the form are sent, since the others may then be gone. */
  const reshape = (/** @type {{target: {form: HTMLFormElement}}} */ { target }) => {
    const filled = valuesOf(target.form);
    const shaping = fields.filter((each) => each.reshapes).map(({ name }) => [name, filled[name]]);
    const { form } = /** @type {Wire.Submit} */ (offer.command);
    model.link.request({ type: "open", screen: "form", form, values: Object.fromEntries(shaping) });
  };
  // A form without a game is about a guest, and acts on the one whom its button names.
  const settings = form(
    "settings",
    (values) => (game ? actions.take(offer, { values }) : take(player, offer)),
    !game && (fields[0]?.options ?? []).length > FEW_GUESTS && search(),
    fields.map((each) => field(each, each.reshapes ? reshape : undefined)),
    h("button.button.main.big", {}, offer.label),
  );
  return {
    title,
    key: "form",
    body: [settings, game && [h("h3", {}, "How to play"), rules(model.game(game))]],
  };
}

/** It picks the first guest whose name begins with what is typed, or else holds it. */
function search() {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const list = /** @type {HTMLSelectElement} */ (target.form?.querySelector("select"));
    const typed = target.value.trim().toLowerCase();
    const names = [...list.options].map(({ value }) => value);
    const found = names.filter((name) => name.toLowerCase().includes(typed));
    const name = found.find((name) => name.toLowerCase().startsWith(typed)) ?? found[0] ?? "";
    if (name === list.value) return;
    list.value = name;
    list.dispatchEvent(new Event("change"));
  };
  // Enter must not act on a name that the host has yet to read.
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key !== "Enter";
  const box = h("input", { autocomplete: "off", oninput, onkeydown });
  return h("div.option.whole", {}, h("label.field", {}, h("span", {}, "Search"), box));
}

/** What was picked stays until the server sends another field. @param {Wire.Field} field @param {Function} [onchange] */
function field({ name, label, value = "", options = [], help = "", numeric }, onchange) {
  const choices = options.map((option) =>
    h("option", { value: option.value, selected: option.value === value }, option.label),
  );
  const typing = { name, value, inputmode: numeric && "numeric", autocomplete: "off", onchange };
  const control = choices.length ? h("select", { name, onchange }, choices) : h("input", typing);
  const key = onchange ? name : JSON.stringify([name, value, options]);
  return h(
    "div.option",
    { key, class: [help.length > SHORT_HELP_CHARACTERS && "whole"] },
    h("label.field", {}, h("span", {}, label), control),
    help && h("small", {}, help),
  );
}
