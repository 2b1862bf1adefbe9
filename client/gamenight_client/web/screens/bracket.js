// A tournament's rounds: a knock-out's bracket, or the pairings of one round.

import { h } from "../ui/dom.js";
import { icon, iconButton, named, unseen } from "../ui/parts.js";

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @typedef {{own?: string, watch?: (code: string) => unknown}} Viewer */

/** The rounds to come are there too. @param {Wire.Tournament} tournament @param {Viewer} viewer */
export function bracket({ rounds, planned_rounds }, viewer, first = 0) {
  const column = (/** @type {number} */ round) => {
    const toCome = planned_rounds - round - 1;
    const slots = Array.from({ length: 2 ** toCome }, (_, place) => {
      const feeding = rounds[round - 1]?.slice(2 * place, 2 * place + 2);
      const players = [0, 1].map((side) => feeding?.[side]?.winner ?? "");
      const open = { players, room: null, winner: null, decided: false, wins: [], forfeited: [] };
      return pairing(rounds[round]?.[place] ?? open, viewer);
    });
    const title = LAST_ROUNDS[toCome] ?? `Round ${round + 1}`;
    return h("div.stage-of", {}, h("h3", {}, title), h("ol", {}, slots));
  };
  return h(
    "div.bracket",
    {},
    Array.from({ length: planned_rounds - first }, (_, n) => column(first + n)),
  );
}

/** @param {Wire.Pairing[]} round @param {Viewer} viewer */
export const pairings = (round, viewer) =>
  h(
    "ol.pairings",
    {},
    round.map((p) => pairing(p, viewer)),
  );

/** @param {Wire.Pairing} pairing @param {Viewer} viewer */
function pairing({ players, room, winner, decided, wins, forfeited }, { own, watch }) {
  const side = (/** @type {string} */ name, /** @type {number} */ place) =>
    h(
      "p",
      { class: [name === winner ? "won" : decided && "lost", name === own && "own"] },
      name ? named(name) : h("small", {}, "To be decided"),
      name === winner && [icon("tick"), unseen(" wins ")],
      forfeited.includes(name) ? h("small", {}, "forfeit") : players[1] && h("b", {}, wins[place]),
    );
  const live = room !== null && !decided;
  const watchable = live && watch && !players.includes(own ?? "");
  return h(
    "li",
    {},
    h(
      "div.pairing",
      { class: [live && "live"] },
      h("div", {}, players.map(side), players.length === 1 && h("p", {}, h("small", {}, "A bye"))),
      watchable && iconButton("eye", `Watch ${players.join(" against ")}`, () => watch(room)),
    ),
  );
}
