// What has been said here and a line to say more, with the moves and the news kept apart above.

/** @import {Player} from "../player.js" */
/** @import {Child} from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { form, hueOf, icon, iconButton, named } from "../ui/parts.js";

const MAX_CHAT_CHARACTERS = 500;

/** On a smaller screen the chat is a sheet. */
export const hasRoomForChat = matchMedia("(min-width: 960px) and (min-height: 620px)");
/** By place: the number of the last line that was on show. @type {Map<string, number>} */
const lastRead = new Map();

/** @param {Player} player */
export function chat({ model }) {
  lastRead.set(model.place, model.chat.at(-1)?.number ?? 0);
  const said = model.chat.map(({ number: key, speaker = "", text }) =>
    h("p.said", { key, vars: { hue: hueOf(speaker) } }, named(speaker), " ", h("bdi", {}, text)),
  );
  const happened = model.log.map(({ text }) => h("p", {}, text));
  /** A line that is refused stays, to be sent again. @type {Parameters<typeof form>[1]} */
  const say = async ({ text }, element) => {
    if (!text.trim()) return;
    const input = /** @type {HTMLInputElement} */ (element.elements[0]);
    input.value = "";
    await model.link.request({ type: "chat", text }).catch((refusal) => {
      input.value ||= text;
      throw refusal;
    });
  };
  const line = { name: "text", placeholder: "Say something", maxlength: MAX_CHAT_CHARACTERS };
  const hints = { "aria-label": "Say something", autocomplete: "off", enterkeyhint: "send" };
  const send = h("button.round", { "aria-label": "Send" }, icon("send"));
  return h(
    "div.chat",
    {},
    happened.length > 0 && lines("happened", "Moves and news", happened),
    lines("talk", "Messages", said),
    form("inline", say, h("input", { ...line, ...hints }), send),
  );
}

/** @param {string} kind @param {string} label @param {Child} body */
const lines = (kind, label, body) =>
  h(`div.lines.${kind}`, { tabindex: 0, role: "group", "aria-label": label }, h("div", {}, body));

/** With a badge for the unread lines. @param {Player} player */
export function chatButton(player) {
  const { chat, place, name } = player.model;
  const read = lastRead.get(place) ?? 0;
  const unread = chat.filter((line) => line.number > read && line.speaker !== name).length;
  const badge = unread > 0 && h("span.badge", { key: unread }, Math.min(unread, 99));
  const label = unread ? `Chat, ${unread} unread` : "Chat";
  return !hasRoomForChat.matches && iconButton("chat", label, () => openChat(player), badge);
}

/** @param {Player} player */
export function openChat(player) {
  const beside = document.querySelector("#screen .chat input");
  if (beside instanceof HTMLElement) beside.focus();
  else player.open(() => ({ title: "Chat", body: chat(player) }));
}
