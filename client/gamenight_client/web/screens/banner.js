// The line that says how things stand, with its clock and what happens when that ends.

/** @import {Child} from "../ui/dom.js" */
import { secondsLeft } from "../session/clocks.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/parts.js";

const HURRY_SECONDS = 10;

/** @param {Wire.Banner} banner @param {Child} [buttons] */
export function banner({ mood, title, detail, clock }, buttons) {
  const seconds = clock ? secondsLeft(clock) : 0;
  // A short pause, in which nobody is awaited, is no reason to hurry.
  const pressing = clock && (clock.own || clock.seconds > HURRY_SECONDS);
  const hurry = pressing && seconds <= HURRY_SECONDS && "hurry";
  return h(
    "div.banner",
    {
      key: mood,
      class: [mood, clock && "timed"],
      vars: { left: clock && Math.min(seconds / clock.seconds, 1) },
    },
    mood === "win" && icon("trophy"),
    mood === "paused" && icon("pause"),
    h("div", {}, h("h2", {}, title), detail && h("p", {}, detail)),
    clock && h("span.clock", { role: "timer", class: [hurry] }, clockTime(seconds)),
    buttons,
    clock && h("p.stakes", {}, clock.text),
  );
}

/** @param {number} seconds */
function clockTime(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
