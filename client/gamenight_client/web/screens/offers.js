// The server's offers as buttons, and the questions that come before one is sent.

/** @import {Player} from "../player.js" */
/** @import {Icon} from "../ui/parts.js" */
import { h } from "../ui/dom.js";
import { button, form, icon, iconButton, mainButton } from "../ui/parts.js";

/** By an offer's name. One that is not here is drawn all the same. @type {Record<string, Icon>} */
const ICONS = {
  announce: "chat",
  award: "trophy",
  ban: "close",
  bot: "bot",
  change: "swap",
  club: "trophy",
  create: "sliders",
  draw: "equal",
  everyone: "people",
  leave: "back",
  me: "people",
  mute: "bell",
  new: "flag",
  pause: "pause",
  "pause-all": "pause",
  remove: "close",
  replay: "swap",
  resign: "flag",
  resume: "play",
  "resume-all": "play",
  strike: "close",
  tournament: "trophy",
  unban: "tick",
  unmute: "tick",
  wait: "clock",
  watch: "eye",
};

/** @param {Wire.Offer[]} offers @param {string[]} names */
export const only = (offers, ...names) => offers.filter(({ name }) => names.includes(name));

/** @param {Wire.Offer[]} offers @param {string[]} names Those that the layout puts elsewhere. */
export const except = (offers, ...names) => offers.filter(({ name }) => !names.includes(name));

/** @param {Wire.Offer[]} offers */
export const hostControls = (offers) => offers.filter(({ place }) => place === "host");

/** Keyed by this, a button that says something else is another node, and gets no stray press. */
const keyOf = (/** @type {Wire.Offer} */ offer) => `${offer.name} ${offer.subject} ${offer.label}`;

/** Ask whatever the offer needs asking, and then send it. @param {Player} player @param {Wire.Offer} offer */
export function take(player, offer) {
  const { confirm, field, label } = offer;
  const { room, position } = player.model;
  const send = (/** @type {object} */ fields = {}) => {
    player.closeSheet();
    return player.actions.take(offer, fields);
  };
  const agree = mainButton(label, () => send());
  const answers = h(
    "div.choices.answers",
    {},
    button("Not now", () => player.closeSheet()),
    agree,
  );
  // Until there is a table, the room itself shows the rules.
  if (offer.name === "ready" && room?.consent && position) {
    player.open((later) => later.rulesSheet(player, answers));
  } else if (field || confirm) {
    const body = [confirm && h("p", {}, confirm.text), field ? entry(field, send) : answers];
    player.open(() => ({ title: confirm?.title ?? label, body }));
  } else player.actions.take(offer);
}

/** A line for an offer's one value. @param {Wire.Field} field @param {(fields: object) => unknown} send */
export function entry({ name, label, value, numeric }, send) {
  const props = { name, value, placeholder: label, "aria-label": label, autocomplete: "off" };
  const autocapitalize = name === "subject" ? "sentences" : "characters";
  const keyboard = { autocapitalize, inputmode: numeric && "numeric" };
  const input = h("input", { ...props, ...keyboard, required: true });
  return form("inline", send, input, h("button.button", {}, "Go"));
}

/** @param {Player} player @param {Wire.Offer[]} [offers] @param {string} [about] For a screen reader. */
export const offerButtons = (player, offers = [], about = "") =>
  offers.map((offer) =>
    button(offer.label, () => take(player, offer), {
      key: keyOf(offer),
      class: [offer.place === "main" && "main", offer.name === "ready" && "big"],
      "aria-label": about ? `${offer.label}${about}` : undefined,
    }),
  );

/** For a row or a card. Lesser offers are icons, if they have one. @type {typeof offerButtons} */
export const compactButtons = (player, offers = [], about = "") =>
  offers.flatMap((offer) => {
    if (offer.place === "main" || !ICONS[offer.name]) return offerButtons(player, [offer], about);
    const drawn = iconButton(ICONS[offer.name], offer.label + about, () => take(player, offer));
    return { ...drawn, props: { ...drawn.props, key: keyOf(offer) } };
  });

/** Choosing it closes the menu. @param {Player} player @param {Icon} picture @param {string} label @param {() => unknown} act */
export function menuItem(player, picture, label, act) {
  const choose = () => {
    player.closeSheet();
    return act();
  };
  return button([icon(picture), label], choose, { key: label, class: ["item"] });
}

/** @param {Player} player @param {Wire.Offer[]} offers */
export const menuItems = (player, offers) =>
  offers.map((offer) =>
    menuItem(player, ICONS[offer.name] ?? "send", offer.label, () => take(player, offer)),
  );
