// What has been said and done here, and a line to say more.

/** @import {Player} from "../player.js" */
import { h } from "../ui/dom.js";
import { form, hueOf, icon, named } from "../ui/parts.js";

/** @param {Player} player */
export function chat({ model, actions }) {
  const lines = model.lines.map(({ id, name, text }) =>
    name === undefined
      ? h("p.happened", { key: id }, text)
      : h("p.said", { key: id, vars: { hue: hueOf(name) } }, named(name), " ", h("bdi", {}, text)),
  );
  /** A line that is refused stays, to be sent again. @type {Parameters<typeof form>[1]} */
  const say = async ({ text }, element) => {
    if (!text.trim()) return;
    const input = /** @type {HTMLInputElement} */ (element.elements[0]);
    input.value = "";
    await actions.send("chat", { text }).catch((refusal) => {
      input.value ||= text;
      throw refusal;
    });
  };
  const line = { name: "text", placeholder: "Say something", autocomplete: "off" };
  return h(
    "div.chat",
    {},
    h("div.lines", { tabindex: 0, role: "group", "aria-label": "Messages" }, h("div", {}, lines)),
    form(
      "inline",
      say,
      h("input", { ...line, "aria-label": "Say something", enterkeyhint: "send" }),
      h("button.round", { "aria-label": "Send" }, icon("send")),
    ),
  );
}
