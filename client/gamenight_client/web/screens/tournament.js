// One tournament: entering it, running it, and how it stands.

/** @import {Player} from "../player.js" */
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { capitalised } from "../ui/parts.js";
import { banner } from "./banner.js";
import { bracket, pairings } from "./bracket.js";
import { compactButtons, except, offerButtons } from "./offers.js";
import { podium, ranking } from "./ranking.js";
import { addBot, personRow } from "./seats.js";

/** @param {Player} player @param {Wire.TournamentScreen} screen */
export function tournamentSheet(player, screen) {
  const { title, terms, ceremony, rounds, offers } = screen;
  const body = [
    h("p.quiet", {}, capitalised(terms.join(" · "))),
    banner(screen.banner, offerButtons(player, screen.banner.offers)),
    ceremony && podium(ceremony),
    screen.banner.mood === "win" && confetti(),
    rounds.length ? results(player, screen) : entrants(player, screen.ranking),
    addBot(player, offers),
    h("div.choices", { class: [screen.phase] }, offerButtons(player, except(offers, "bot"))),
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
  const buttons = (/** @type {Wire.Offer[]=} */ offers) => compactButtons(player, offers);
  if (screen.bracket) return bracket(screen.rounds, buttons);
  const rounds = screen.rounds.map(({ name, pairs }) =>
    h("div", { key: name }, h("h3", {}, name), pairings(pairs, buttons)),
  );
  return [...ranking(screen.ranking), ...rounds.reverse()];
}
