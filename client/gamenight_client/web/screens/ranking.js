// People in order: a table of places, and a podium.

import { h } from "../ui/dom.js";
import { avatar, counted, named, unseen } from "../ui/parts.js";

/** When this many share a step, they are drawn smaller. */
const CROWD = 3;

/** @param {Wire.Ranking} ranking */
export function ranking({ rows, columns = [], note }) {
  const figure = (/** @type {number} */ value, /** @type {number} */ column) => {
    const { short } = columns[column];
    return short.length > 1 ? `${short} ${value}` : `${value}${short}`;
  };
  const line = (/** @type {Wire.Rank} */ { name, place, points, figures = [], ...row }) =>
    h(
      "li",
      { key: name, class: [row.own && "own", row.out && "out"] },
      h("span.place", { class: [points > 0 && `place-${place}`] }, place),
      avatar(name, row.bot),
      named(name),
      h("small", {}, [row.note, ...figures.map(figure)].join(" ")),
      h("b", {}, points, unseen(" points")),
    );
  const legend = columns.filter(({ short }) => short.length > 1);
  const notes = [...legend.map(({ short, name }) => `${short}: ${name}.`), note].join(" ").trim();
  return [rows.length > 0 && h("ol.ranking", {}, rows.map(line)), notes && h("p.quiet", {}, notes)];
}

/** Those who share a place share its step. @param {Wire.Ceremony} ceremony */
export function podium({ rows, scored = true, note }) {
  const step = (/** @type {number} */ place) => {
    const there = rows.filter((row) => row.place === place);
    if (!there.length) return null;
    const winners = there.map(({ name, bot }) => h("div", {}, avatar(name, bot), named(name)));
    return h(
      "li",
      { class: [`place-${place}`, there.length >= CROWD && "crowded"] },
      h("div.winners", {}, winners),
      h("div.step", {}, h("b", {}, place), scored && counted(there[0].points, "point")),
    );
  };
  return h("div", {}, h("ol.podium", {}, [1, 2, 3].map(step)), note && h("p.hint", {}, note));
}
