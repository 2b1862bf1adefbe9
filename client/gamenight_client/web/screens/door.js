// Before the lobby: a name, a password if the server has one, or a code from another device.

/** @import {Model} from "../session/model.js" */
/** @import {SignIn} from "../session/sign_in.js" */
import { secondsLeft } from "../session/clocks.js";
import { h } from "../ui/dom.js";
import { button, field, form, icon, logo, mainButton } from "../ui/parts.js";

const CLOSED_OUT = ["replaced", "removed", "too_large"];
const CODE_HELP = "On your other device, choose “Move to another device” in the menu.";

/** Whichever step a player has reached. @param {Model} model @param {SignIn} signIn */
export function playerDoor(model, signIn) {
  if (signIn.confirming) return confirmCode(signIn);
  if (signIn.question) return signIn.isStranger ? askTheHost(signIn) : isThatYou(signIn);
  if (model.ended?.code === "moved") return moved(signIn);
  const cancel = signIn.currentName && model.welcome && button("Cancel", () => signIn.cancel());
  const who = { ...signIn.who, code: signIn.code };
  return door(model, who, (answers) => signIn.submit(answers), cancel);
}

/**
 * @param {Model} model @param {Partial<Wire.Hello>} who
 * @param {(answers: Partial<Wire.Hello>) => void} submit
 * @param {import("../ui/dom.js").Child} [cancel]
 */
export function door({ ended }, who, submit, cancel) {
  if (ended?.code === "version") return closedOut(ended.message, "Reload", () => location.reload());
  if (ended && CLOSED_OUT.includes(ended.code)) {
    const label = ended.code === "replaced" ? "Play here instead" : "Come back in";
    return closedOut(ended.message, label, () => submit({}));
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
      submit,
      !who.bot && field("Your name", { ...name, "data-first": true }),
      (locked || who.password) && field("Password", password),
      problem && h("p.problem", { role: "alert" }, problem),
      h("button.button.main.big", {}, who.bot ? "Show the games" : "Let's play", icon("send")),
      cancel,
      !who.bot &&
        h(
          "details",
          { open: Boolean(who.code) },
          h("summary", {}, "Already playing on another device?"),
          codeField(who.code),
        ),
    ),
  );
}

/** @param {string?} [value] */
const codeField = (value) =>
  field("Code", { name: "code", value: value ?? "", autocapitalize: "characters" }, CODE_HELP);

/** @param {SignIn} signIn */
function isThatYou(signIn) {
  return frame(
    "proof",
    form(
      "card-form",
      ({ code }) => signIn.submit({ code, name: signIn.who.name, token: signIn.who.token }),
      h("h2", {}, "Is that you?"),
      h("p", { role: "alert" }, signIn.question),
      button("No, pick another name", () => signIn.startAfresh()),
      codeField(),
      signIn.problem && h("p.problem", { role: "alert" }, signIn.problem),
      h("button.button.main", {}, "Use the code"),
    ),
  );
}

/** @param {SignIn} signIn */
function askTheHost(signIn) {
  const body = [
    h("h2", {}, "Ask the host to let you in"),
    h("p", { role: "alert" }, signIn.question),
    button("Pick another name", () => signIn.startAfresh()),
  ];
  return frame("nod", h("div.card-form", {}, body));
}

/** @param {SignIn} signIn */
function moved(signIn) {
  const news = `You have moved to another device, so ${signIn.who.name} is signed out here.`;
  const body = [
    h("p", { role: "alert" }, news),
    mainButton("Come back here", () => signIn.connect()),
    button("Join as someone else", () => signIn.startAfresh()),
  ];
  return frame("moved", h("div.card-form", {}, body));
}

/** @param {SignIn} signIn */
function confirmCode(signIn) {
  const name = signIn.currentName;
  const warning = `This device is signed in as ${name}. With another player's code, ${name} is signed out, and needs the host's help to get back in.`;
  const body = [
    h("p", { role: "alert" }, warning),
    mainButton(`Stay ${name}`, () => signIn.cancel()),
    button("Use the code", () => signIn.connect()),
  ];
  return frame("confirm", h("div.card-form", {}, body));
}

/** @param {string} reason @param {string} label @param {() => void} wayBack */
function closedOut(reason, label, wayBack) {
  const back = mainButton(label, wayBack);
  return frame("out", h("div.card-form", {}, h("p", { role: "alert" }, reason), back));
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
