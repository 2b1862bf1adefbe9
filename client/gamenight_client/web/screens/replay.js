// A finished match, step by step. Its table is drawn as a live match's is.

/** @import {Player} from "../player.js" */
import { aside, table } from "../scenes/table.js";
import { Position } from "../session/position.js";
import { h } from "../ui/dom.js";
import { button, icon, shape } from "../ui/parts.js";
import { only } from "./offers.js";

const STEP_MS = 1500;
const RAPID_STEP_MS = 250;
const CONTROLS = {
  first: ["First", "M6 5v14M18 5l-7 7 7 7"],
  previous: ["Previous", "M15 5l-7 7 7 7"],
  next: ["Next", "M9 5l7 7-7 7"],
  last: ["Last", "M18 5v14M6 5l7 7-7 7"],
};

/** The step on show, from which the next one's pieces move. @type {Position | undefined} */
let position;
let playing = 0;
let dragged = 0;

/** @param {Player} player @param {Wire.Offer[]} offers */
export const backButton = (player, offers) =>
  only(offers, "back").map((offer) =>
    button([icon("back"), offer.label], () => player.actions.take(offer), { class: ["back"] }),
  );

/** @param {Player} player @param {Wire.ReplayScreen} screen */
export function replaySheet(player, screen) {
  const { match, title, about, news, offers } = screen;
  const scene = /** @type {Wire.Scene?} */ (screen.scene);
  if (scene && scene !== position?.scene) {
    const state = /** @type {Wire.State} */ (/** @type {unknown} */ ({ match, scene }));
    position = new Position(state, position?.state.match === match ? position : undefined);
  }
  const told = news.map((text) => h("p", { key: text }, text));
  const body = h(
    "div.replay",
    {},
    h("div.about-match", {}, backButton(player, offers), h("small", {}, about)),
    scene && position && [aside(position), table(position)],
    h("div.told", { role: "status", tabindex: 0 }, told),
    scene && controls(player, screen),
  );
  return { title, body, wide: true };
}

/** They all keep their places, so that a thumb can stay on one. @param {Player} player @param {Wire.ReplayScreen} screen */
function controls(player, { step, last_step, loading, offers }) {
  const command = offers.find(({ name }) => name !== "back")?.command;
  const goTo = (/** @type {number} */ step) => {
    stop();
    return player.model.link.request(/** @type {Wire.Open} */ ({ ...command, step }));
  };
  const control = (/** @type {keyof typeof CONTROLS} */ name) => {
    const [[label, outline], [offer]] = [CONTROLS[name], only(offers, name)];
    const go = () => offer && goTo(/** @type {Wire.Open} */ (offer.command).step ?? 0);
    return button(shape("icon", outline), go, {
      key: name,
      "aria-label": label,
      "aria-disabled": !offer,
    });
  };
  const toggle = () => {
    if (playing) return stop();
    if (step === last_step && command) goTo(0);
    play(player);
  };
  const slider = h("input", {
    // A slider that has been dragged no longer follows its `value`, so it is replaced.
    key: dragged,
    type: "range",
    max: last_step,
    value: step,
    "aria-label": "Step",
    disabled: !command,
    onchange: (/** @type {{target: HTMLInputElement}} */ { target }) =>
      goTo(Number(target.value)).finally(() => {
        dragged += 1;
        player.shell.redraw();
      }),
  });
  return h(
    "div.controls",
    { "data-rapid": true },
    h(
      "div.progress",
      {},
      slider,
      h("small", {}, `Step ${step} of ${last_step}${loading ? "+" : ""}`),
    ),
    control("first"),
    control("previous"),
    button(icon(playing ? "pause" : "play"), toggle, {
      class: ["main"],
      "aria-label": playing ? "Pause" : "Play",
    }),
    control("next"),
    control("last"),
  );
}

/** It goes on until the last step, or until the replay is left. @param {Player} player */
function play(player) {
  const match = position?.state.match;
  const advance = () => {
    const { sheet, reconnecting, link } = player.model;
    const [next] =
      sheet?.kind === "replay" && sheet.match === match ? only(sheet.offers, "next") : [];
    if (!next || !player.shell.covered) stop();
    else if (!reconnecting && !link.awaitsAnswer) player.actions.take(next);
    player.shell.redraw();
  };
  playing = setInterval(advance, position?.scene.rapid ? RAPID_STEP_MS : STEP_MS);
}

function stop() {
  clearInterval(playing);
  playing = 0;
}
