// The line that says how things stand: whose turn it is and for how long, or who has won.

/** @import {Model} from "../session/model.js" */
import { clockTime, pausedBy, waitingFor } from "../session/sentences.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/parts.js";

const HURRY_SECONDS = 10;

/** @param {Model} model @param {Wire.Room} room */
export function banner(model, room) {
  const { mood, title, detail } = standing(model, room);
  const seconds = model.secondsLeft;
  const timed = seconds !== null && model.inMatch && !room.paused && room.turn_seconds > 0;
  const hurry = seconds !== null && seconds <= HURRY_SECONDS;
  return h(
    "div.banner",
    { key: mood, class: [mood], vars: { left: timed ? seconds / room.turn_seconds : 0 } },
    mood === "win" && icon("trophy"),
    mood === "paused" && icon("pause"),
    h("div", {}, h("h2", {}, title), detail && h("p", {}, detail)),
    seconds !== null &&
      h("span.clock", { role: "timer", class: [hurry && "hurry"] }, clockTime(seconds)),
  );
}

/** @param {Model} model @param {Wire.Room} room */
function standing({ position, mayGetReady }, room) {
  if (room.paused) {
    return { mood: "paused", title: "Paused", detail: pausedBy(room) };
  }
  if (position?.state.result) {
    const mood = position.outcome === "win" ? "win" : "over";
    if (position.state.seat === null) return { mood, title: position.headline() };
    return { mood, title: position.verdict(), detail: position.headline() };
  }
  if (position)
    return { mood: position.state.legal.length ? "turn" : "wait", title: position.whoseTurn() };
  if (mayGetReady && room.ready_seconds_left !== null) {
    return { mood: "turn", title: "Ready?", detail: "The others are waiting for you." };
  }
  return { mood: "wait", title: waitingFor(room) };
}
