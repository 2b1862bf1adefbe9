// One tournament: entering it, running it, and how it stands.

/** @import {Player} from "../player.js" */
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { capitalised, iconButton } from "../ui/parts.js";
import { banner } from "./banner.js";
import { bracket, pairings } from "./bracket.js";
import { compactButtons, except, menuItems, offerButtons } from "./offers.js";
import { podium, ranking } from "./ranking.js";
import { addBot, personRow } from "./seats.js";

/** @param {Player} player @param {Wire.TournamentScreen} screen */
export function tournamentSheet(player, screen) {
  const { title, terms, ceremony, rounds, offers } = screen;
  // The rounds are long, so what there is to press next goes above them.
  const pressing = offers.filter(({ place }) => place === "main" && rounds.length);
  const others = except(offers, "bot").filter((offer) => !pressing.includes(offer));
  const body = [
    h("p.quiet", {}, capitalised(terms.join(" · "))),
    banner(screen.banner, offerButtons(player, screen.banner.offers)),
    h("div.choices", {}, offerButtons(player, pressing)),
    ceremony && podium(ceremony),
    screen.banner.mood === "win" && confetti(),
    rounds.length ? results(player, screen) : entrants(player, screen.ranking),
    addBot(player, offers),
    h("div.choices", { class: [screen.phase] }, offerButtons(player, others)),
  ];
  return { title, body, wide: screen.bracket };
}

/** @param {Player} player @param {Wire.Ranking} ranking */
function entrants(player, { rows, note }) {
  const lines = rows.map((row) => personRow(player, row));
  return [h("ul.rows", {}, lines), note && h("p.quiet", {}, note)];
}

/** @param {Player} player @param {Wire.TournamentScreen} screen */
function results(player, screen) {
  const buttons = (/** @type {Wire.Pair} */ pair) => pairButtons(player, pair);
  if (screen.bracket) return bracket(screen.rounds, buttons);
  const rounds = screen.rounds.map(({ name, pairs }) =>
    h("div", { key: name }, h("h3", {}, name), pairings(pairs, buttons)),
  );
  return [...ranking(screen.ranking), ...rounds.reverse()];
}

/** The organiser's rulings are rare, so they share one button. @param {Player} player @param {Wire.Pair} pair */
function pairButtons(player, { rivals, offers = [] }) {
  const rulings = offers.filter(({ place }) => place === "menu");
  const others = offers.filter(({ place }) => place !== "menu");
  const title = rivals.map(({ name }) => name).join(" against ");
  const open = () => player.open(() => ({ title, body: menuItems(player, rulings) }));
  return [
    ...compactButtons(player, others),
    rulings.length > 0 && iconButton("menu", `Rule on ${title}`, open),
  ];
}
