// The club's history: tabs over tables whose rows lead on. It is fetched when it is first opened.

/** @import {Player} from "../player.js" */
import { h } from "../ui/dom.js";
import { button, icon, named } from "../ui/parts.js";
import { except, offerButtons } from "./offers.js";
import { podium } from "./ranking.js";
import { backButton } from "./replay.js";

export { replaySheet } from "./replay.js";

/** @param {Player} player @param {Wire.ClubScreen} screen */
export function clubSheet(player, { title, tabs, tab, warning, ceremony, tables, note, offers }) {
  const tabButton = (/** @type {Wire.Offer} */ offer) =>
    button(offer.label, () => player.actions.take(offer), {
      key: offer.label,
      "aria-current": offer.label === tab && "page",
    });
  const body = h(
    "div.club",
    {},
    h("nav.tabs", { "aria-label": "The club" }, tabs.map(tabButton)),
    backButton(player, offers),
    warning && h("p.hint", { role: "status" }, warning),
    ceremony && [h("h3", {}, ceremony.title), podium(ceremony)],
    tables.map((each) => table(player, each)),
    h("div.choices", {}, offerButtons(player, except(offers, "back"))),
    note && h("p.quiet", {}, note),
  );
  return { title, body };
}

/** @param {Player} player @param {Wire.Table} table */
function table(player, { title, rows, columns = [], note }) {
  const heads = columns.map(({ name, short }) =>
    h("th", { scope: "col", "aria-label": name }, short),
  );
  const line = (/** @type {Wire.Line} */ { label, figures = [], place, note, own, offer }) => {
    const words = [
      Boolean(place) && h("span.place", { class: [`place-${place}`] }, place),
      h("span", {}, named(label), note && h("small", {}, note)),
    ];
    // The button's click reaches the row, all of which can be tapped.
    return h(
      "tr",
      {
        key: offer?.subject,
        class: [own && "own"],
        onclick: offer && (() => player.actions.take(offer)),
      },
      h("th", { scope: "row" }, offer ? h("button", { type: "button" }, words) : words),
      columns.map((_, column) => h("td", {}, figures[column])),
      h("td.onward", {}, offer && icon("back")),
    );
  };
  const head = h("tr", {}, h("td", {}, title && h("h3", {}, title)), heads, h("td"));
  return h(
    "section",
    {},
    rows.length > 0 && h("table.figures", {}, (title || heads.length > 0) && head, rows.map(line)),
    note && h("p.quiet", {}, note),
  );
}
