// Before the lobby: a name, a password if the server has one, or a code from another device.

/** @import {Model} from "../session/model.js" */
import { secondsLeft } from "../session/clocks.js";
import { h } from "../ui/dom.js";
import { field, form, icon, logo, mainButton } from "../ui/parts.js";

const CLOSED_OUT = ["replaced", "removed", "too_large"];

/** @typedef {(answers: Partial<Wire.Hello>) => void} SignIn */

/** @param {Model} model @param {Partial<Wire.Hello>} who @param {SignIn} signIn */
export function door({ ended }, who, signIn) {
  if (ended?.code === "version") return closedOut(ended.message, "Reload", () => location.reload());
  if (ended && CLOSED_OUT.includes(ended.code)) {
    const label = ended.code === "replaced" ? "Play here instead" : "Come back in";
    return closedOut(ended.message, label, () => signIn({}));
  }
  const locked = ended?.code === "bad_password";
  // The server's own sentence for that speaks of a flag.
  const guessed = who.password ? "That password is wrong." : "This server has a password.";
  const problem = locked ? `${guessed} Ask the host for it.` : ended?.message;
  const room = /^#\w{4}$/.test(location.hash) && location.hash.slice(1).toUpperCase();
  const name = { name: "name", value: who.name, autocomplete: "nickname", enterkeyhint: "go" };
  const password = {
    name: "password",
    type: "password",
    value: who.password,
    "data-first": locked,
  };
  return frame(
    `in ${locked}`,
    h("p.lead", {}, room ? `You are invited to room ${room}.` : "Pull up a chair."),
    form(
      "card-form",
      (answers) => signIn({ ...answers, code: answers.code?.trim() || undefined }),
      !who.bot && field("Your name", { ...name, "data-first": true }),
      (locked || who.password) && field("Password", password),
      problem && h("p.problem", { role: "alert" }, problem),
      h("button.button.main.big", {}, who.bot ? "Show the games" : "Let's play", icon("send")),
      !who.bot &&
        h(
          "details",
          {},
          h("summary", {}, "Already playing on another device?"),
          field(
            "Code",
            { name: "code", autocapitalize: "characters" },
            "Get one from your other device, or from the host. It brings your name and your seat.",
          ),
        ),
    ),
  );
}

/** @param {string} reason @param {string} label @param {() => void} wayBack */
function closedOut(reason, label, wayBack) {
  const button = mainButton(label, wayBack);
  return frame("out", h("div.card-form", {}, h("p", { role: "alert" }, reason), button));
}

export const waiting = () => frame("waiting", h("p.lead", {}, "Connecting…"));

/** What is wrong with the connection, if anything. @param {Model} model */
export function trouble({ reconnecting, welcome, room, banner }) {
  if (!reconnecting) return "";
  // Once any clock here has ended, the player's own turn may have come and gone unseen.
  const isLate = banner?.clock && secondsLeft(banner.clock) === 0;
  const seat = isLate ? "Your time may have run out." : "Your seat is kept.";
  const seated = room?.role === "seated";
  if (!navigator.onLine) return `You are offline. ${seated ? seat : "Check your Wi-Fi."}`;
  if (!welcome) return "The server does not answer. Still trying…";
  return seated ? `Reconnecting… ${seat}` : "Reconnecting…";
}

/** @param {string} key @param {import("../ui/dom.js").Child[]} body */
const frame = (key, ...body) => h("main.door", { key }, logo(), ...body);
