// Sheets that only show things: rules, the podium, and who the player is.

/** @import {Player} from "../player.js" */
/** @import {Child} from "../ui/dom.js" */
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { counted, icon } from "../ui/parts.js";
import { menuItem, menuItems, offerButtons, only } from "./offers.js";
import { podium } from "./ranking.js";

/** @param {Wire.GameInfo} [game] */
export function rules(game) {
  const lines = game?.rules.split("\n").map((line) => line.trim() && h("li", {}, line));
  return h("ul.rules", {}, lines);
}

/** Of the room's game. @param {Player} player @param {Child} [answers] */
export function rulesSheet({ model }, answers) {
  const game = model.game(model.room?.game);
  const body = [h("p.quiet", {}, game?.summary), rules(game), answers].flat(2);
  return { title: `How to play ${model.room?.title}`, body };
}

/** The lobby's menu. @param {Player} player */
export function accountSheet(player) {
  const all = player.model.main?.offers ?? [];
  const offers = all.filter(({ place }) => place === "menu");
  const rename = () => {
    player.signIn.atDoor = true;
  };
  const body = [
    menuItems(player, only(all, "me", "club")),
    menuItem(player, "swap", "Change name", rename),
    soundItem(player),
    moveItem(player),
    menuItems(player, offers),
    h("a.button.item", { href: "#tv", target: "_blank" }, icon("tv"), "Open the big screen"),
  ];
  return { title: player.model.name, body };
}

/** @param {Player} player */
export const soundItem = (player) =>
  menuItem(player, "bell", `Turn the sound ${player.bell.muted ? "on" : "off"}`, () =>
    player.bell.toggle(),
  );

/** @param {Player} player */
export const moveItem = (player) =>
  menuItem(player, "phone", "Move to another device", () =>
    player.model.link.request({ type: "get_reclaim_code" }),
  );

/** @param {Wire.ReclaimCode} reclaim */
export function reclaimSheet({ code, seconds_left }) {
  const minutes = counted(Math.round(seconds_left / 60), "minute");
  const advice = `Open this page there, and choose “Already playing on another device?”. The code works once, within ${minutes}. Whoever has it becomes you.`;
  return { title: "Move to another device", body: [h("p.big-code", {}, code), h("p", {}, advice)] };
}

/** @param {Player} player @param {Wire.PodiumScreen} screen */
export const podiumSheet = (player, { ceremony, offers }) => ({
  title: ceremony.title,
  body: [
    h("p.quiet", {}, ceremony.headline),
    podium(ceremony),
    ceremony.rows.some((row) => row.own) && confetti(),
    h("div.choices", {}, offerButtons(player, offers)),
  ],
});
