// What opens over the lobby: rules, standings, the podium, and who the player is.

/** @import {Player} from "../player.js" */
/** @import {Icon} from "../ui/parts.js" */
import { counted, seatRange, variantInWords } from "../session/sentences.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { button, icon, named } from "../ui/parts.js";
import { podium, ranking } from "./ranking.js";

/** @param {Wire.GameInfo} game */
export const rules = (game) =>
  h(
    "ul.rules",
    {},
    game.rules.split("\n").map((line) => line.trim() && h("li", {}, line)),
  );

/** @param {Wire.GameInfo} game */
export const rulesSheet = (game) => ({
  title: `How to play ${game.title}`,
  body: [h("p.quiet", {}, `${game.summary} For ${seatRange(game)}.`), rules(game)],
});

/** @param {Icon} picture @param {string} label @param {() => unknown} onclick */
export const menuItem = (picture, label, onclick) =>
  button([icon(picture), label], onclick, { key: label, class: ["item"] });

/** @param {Player} player */
export function accountSheet(player) {
  const rename = () => {
    player.atDoor = true;
    player.shell.close();
  };
  const tv = { href: "#tv", target: "_blank" };
  return {
    title: player.model.name,
    body: [
      menuItem("swap", "Change name", rename),
      moveItem(player),
      h("a.button.item", tv, icon("tv"), "Open the big screen"),
    ],
  };
}

/** @param {Player} player */
export function moveItem({ model, actions, shell }) {
  const sheet = () => {
    if (!model.reclaim) return undefined;
    const minutes = counted(Math.round(model.reclaim.seconds_left / 60), "minute");
    const advice = `Open this page there, and choose “Already playing on another device?”. The code works once, within ${minutes}. Whoever has it becomes you.`;
    const body = [h("p.big-code", {}, model.reclaim.code), h("p", {}, advice)];
    return { title: "Move to another device", body };
  };
  return menuItem("phone", "Move to another device", async () => {
    await actions.send("get_reclaim_code");
    shell.open(sheet);
  });
}

/** @param {Player} player @param {Wire.ScoreboardRow[]} rows */
export const podiumSheet = ({ model }, rows) => ({
  title: "The evening's winners",
  body: [podium(rows), rows.some((row) => row.name === model.name) && confetti()],
});

/** @param {Player} player */
export function standingsSheet({ model }) {
  const { rows, podium: last, more } = model.scoreboard;
  const { standings = [], best_scores = [] } = model.standings ?? {};
  /** @param {string} title @param {string[]} heads @param {[string, ...(string | number)[]][]} lines */
  const table = (title, heads, lines) =>
    lines.length > 0 &&
    h(
      "table.figures",
      {},
      h("caption", {}, title),
      h(
        "tr",
        {},
        ["Player", ...heads].map((head) => h("th", { scope: "col" }, head)),
      ),
      lines.map(([name, ...rest]) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, named(name)),
          rest.map((cell) => h("td", {}, cell)),
        ),
      ),
    );
  const allTime = model.games.flatMap(({ name, title }) => [
    table(
      `${title}, all time`,
      ["Won", "Drawn", "Lost"],
      standings.filter((s) => s.game === name).map((s) => [s.name, s.wins, s.draws, s.losses]),
    ),
    table(
      `${title}, best scores`,
      ["Options", "Score"],
      best_scores
        .filter((best) => best.game === name)
        .map((best) => [best.name, variantInWords(best.variant) || "usual", best.score]),
    ),
  ]);
  const nothing = h("p.quiet", {}, "No match between people has ended tonight.");
  const cut = (/** @type {string} */ command) =>
    h("p.quiet", {}, `There are more. In a terminal, “${command}” lists everyone.`);
  return {
    title: "Standings",
    body: [
      [h("h3", {}, "Tonight"), rows.length ? ranking(rows, model.name) : nothing],
      last.length > 0 && [h("h3", {}, "Last time"), podium(last)],
      more && cut("gamenight standings --tonight"),
      allTime,
      model.standings?.more && cut("gamenight standings"),
    ],
  };
}
