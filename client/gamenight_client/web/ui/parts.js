// The small things that every screen is made of.

/** @import {Child, Props} from "./dom.js" */
import { h } from "./dom.js";

const ICONS = {
  back: "M15 5l-7 7 7 7",
  bell: "M4 17h16l-2-3v-4a6 6 0 00-12 0v4zM10 21h4",
  bot: "M6 9h12v10H6zM12 9V5M10 13v1M14 13v1M3 13v2M21 13v2",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  clock: "M12 3a9 9 0 100 18a9 9 0 000-18M12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  equal: "M5 9h14M5 15h14",
  eye: "M2 12c5-9 15-9 20 0c-5 9-15 9-20 0zM12 10a2 2 0 100 4a2 2 0 000-4",
  flag: "M6 21V4h12l-3 4 3 4H6",
  menu: "M4 7h16M4 12h16M4 17h16",
  pause: "M9 5v14M15 5v14",
  people: "M9 4a3.5 3.5 0 100 7a3.5 3.5 0 000-7M2 20c0-7 14-7 14 0M16 4c4 1 4 6 0 7M19 15q3 2 3 5",
  phone: "M7 3h10v18H7zM11 18h2",
  play: "M8 5v14l11-7z",
  rules: "M12 6c-3-2-6-2-9-1v14c3-1 6-1 9 1c3-2 6-2 9-1V5c-3-1-6-1-9 1v14",
  send: "M5 12h14M13 6l6 6-6 6",
  sliders: "M4 8h16M4 16h16M9 5v6M15 13v6",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  tick: "M5 13l5 5 9-11",
  trophy: "M7 4h10v6a5 5 0 01-10 0zM7 6H3q0 5 4 6M17 6h4q0 5-4 6M12 15v5M8 20h8",
  tv: "M3 5h18v12H3zM8 21h8",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {string} classes @param {string} d An outline, 24 by 24. @param {Props} [props] */
export const shape = (classes, d, props) =>
  h(`svg.${classes}`, { viewBox: "0 0 24 24", "aria-hidden": true, ...props }, h("path", { d }));

/** @param {Icon} name */
export const icon = (name) => shape("icon", ICONS[name]);

/** @param {Child} label @param {() => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props) =>
  h("button.button", { type: "button", onclick, ...props }, label);

/** The one to press. @type {typeof button} */
export const mainButton = (label, onclick, props) =>
  button(label, onclick, { class: ["main"], ...props });

/** @param {Icon} name @param {string} label @param {() => unknown} onclick @param {Child} [badge] */
export const iconButton = (name, label, onclick, badge) =>
  h(
    "button.round",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(name),
    badge,
  );

/** A name in a right-to-left script must not reorder what is around it. @param {string} name */
export const named = (name) => h("bdi.name", {}, name);

/** The same for a name on every screen. @param {string} name */
export function hueOf(name) {
  let hash = 0;
  for (const letter of name) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 0x9e3779b1);
  return Math.floor(((hash >>> 0) / 2 ** 32) * 360);
}

/** @param {string} name */
export const avatar = (name, bot = false) =>
  h(
    "span.avatar",
    { "aria-hidden": true, vars: { hue: hueOf(name) } },
    bot ? icon("bot") : [...name][0]?.toUpperCase(),
  );

/** For screen readers alone. @param {Child} text */
export const unseen = (text) => h("span.unseen", {}, text);

/** @param {string} title @param {Child[]} body */
export const panel = (title, ...body) =>
  h("section.panel", { key: title }, h("h2", {}, title), ...body);

export const logo = () =>
  h("h1.logo", { tabindex: -1 }, h("img", { src: "icon.svg", alt: "" }), "gamenight");

/** @param {string} label @param {Props} props @param {string} [help] */
export const field = (label, props, help) =>
  h(
    "label.field",
    { key: props.name },
    h("span", {}, label),
    h("input", { autocomplete: "off", spellcheck: "false", ...props }),
    help && h("small", {}, help),
  );

/**
 * @param {string} classes
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit
 * @param {Child[]} body
 */
export function form(classes, submit, ...body) {
  const onsubmit = (/** @type {SubmitEvent & {currentTarget: HTMLFormElement}} */ event) => {
    event.preventDefault();
    submit(valuesOf(event.currentTarget), event.currentTarget);
  };
  return h(`form.${classes}`, { onsubmit }, ...body);
}

/** @param {HTMLFormElement} form */
export const valuesOf = (form) =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

/** As in "Manny, Moe and Jack". @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {number} number @param {string} noun */
export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
