// What a whole room reads: a prompt, and a list of choices, answers or leaders.

/** @import {Drawing} from "./table.js" */
import { h } from "../ui/dom.js";
import { icon, shape, unseen } from "../ui/parts.js";
import { isSide, pressing, SIGNS } from "./grids.js";

/** A prompt with more characters than this is set smaller. */
const LONG_PROMPT = 70;
/** A list stands in columns if it has more than a few short texts, such as names, or many of any. */
const [FEW, MANY, SHORT_TEXT] = [4, 8, 16];
const CHOICE_COLOURS = ["red", "blue", "yellow", "green"];

/** @param {Wire.Prompt} node */
export const prompt = ({ text, caption, colour }) =>
  h(
    "div.prompt",
    { key: text, class: [colour, text.length > LONG_PROMPT && "long"] },
    caption && h("small", {}, sign(colour), caption),
    h("p", { dir: "auto" }, text),
  );

/** @param {Wire.Answers} node @param {Drawing} drawing */
export function answers(node, drawing) {
  const { answers: all, look = "list", caption } = node;
  const short = all.every(({ text = "" }) => text.length <= SHORT_TEXT);
  const dense = look === "list" && all.length > (short ? FEW : MANY);
  const columns = Math.max(2, Math.ceil(Math.sqrt(all.length / 1.5)));
  const decided = all.some((each) => each.chosen) && all.every((each) => !each.action);
  const rows = all.map((_, place) => row(node, place, drawing));
  return h(
    "div.answer-list",
    { key: look, class: [`as-${look}`, dense && "dense", decided && "decided"], vars: { columns } },
    caption && h("h3", {}, caption),
    h("ol", {}, rows),
  );
}

/** The button lies over the row, which so stays put when it can no longer be picked. @param {Wire.Answers} node @param {number} place @param {Drawing} drawing */
function row({ answers: all, look }, place, drawing) {
  const { text = "", note, figure, share, chosen, emphasis, words } = all[place];
  const press = pressing(drawing, all[place]);
  const colour =
    all[place].colour ?? (look === "choices" && CHOICE_COLOURS[place % CHOICE_COLOURS.length]);
  const leading = look === "leaders";
  const number = 1 + (leading && figure ? all.findIndex((each) => each.figure === figure) : place);
  const before = drawing.earlierLeaders?.indexOf(text) ?? -1;
  const fall = leading ? (before < 0 ? all.length : before) - place : undefined;
  const label = words ?? [`${number}: ${text}`, note, figure].filter(Boolean).join(", ");
  return h(
    "li.answer",
    {
      key: text,
      class: [colour, emphasis, chosen && "chosen", leading && before < 0 && "entering"],
      vars: { place, share, fall },
      "aria-current": chosen,
    },
    share !== undefined && h("span.share"),
    h("b.number", { class: [leading && share && `place-${number}`] }, number),
    h(
      "span.wording",
      {},
      h("bdi", {}, text),
      note && h("small", { key: note }, sign(all[place].colour), note),
    ),
    emphasis === "win" && [icon(look === "choices" ? "tick" : "trophy"), unseen("winning")],
    figure && h("b.count", { key: figure }, figure),
    press && h("button.pick", { "aria-label": label, ...press }),
  );
}

/** @param {string} [colour] */
const sign = (colour = "") => isSide(colour) && shape("sign", SIGNS[colour]);
