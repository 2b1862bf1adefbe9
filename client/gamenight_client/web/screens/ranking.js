// People in order: a table of places, and a podium.

import { counted } from "../session/sentences.js";
import { h } from "../ui/dom.js";
import { avatar, named, unseen } from "../ui/parts.js";

/** @typedef {Pick<Wire.Entrant, "name" | "place" | "points"> & Partial<Wire.Entrant & Wire.ScoreboardRow>} Row */

/** @param {Row[]} rows @param {string} [own] The viewer's name. */
export function ranking(rows, own) {
  const line = (/** @type {Row} */ { name, place, points, level, out, wins, draws, losses }) =>
    h(
      "li",
      { key: name, class: [name === own && "own", out && "out"] },
      h("span.place", { class: [points > 0 && `place-${place}`] }, place),
      avatar(name, Boolean(level)),
      named(name),
      h("small", {}, wins === undefined ? out && "out" : `${wins}W ${draws}D ${losses}L`),
      h("b", {}, points, unseen(" points")),
    );
  return h("ol.ranking", {}, rows.map(line));
}

/** Those who share a place share its step. @param {Row[]} rows @param {boolean} [scored] */
export function podium(rows, scored = true) {
  const step = (/** @type {number} */ place) => {
    const there = rows.filter((row) => row.place === place);
    if (!there.length) return null;
    return h(
      "li",
      { class: [`place-${place}`] },
      h(
        "div.winners",
        {},
        there.map((row) => h("div", {}, avatar(row.name, Boolean(row.level)), named(row.name))),
      ),
      h("div.step", {}, h("b", {}, place), scored && counted(there[0].points, "point")),
    );
  };
  return h("ol.podium", {}, [1, 2, 3].map(step));
}
