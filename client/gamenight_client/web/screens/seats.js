// Who sits in a room, who waits for a seat, and how to bring more.

/** @import {Player} from "../player.js" */
/** @import {Model} from "../session/model.js" */
import { h } from "../ui/dom.js";
import { avatar, button, capitalised, counted, icon, named, unseen } from "../ui/parts.js";
import { compactButtons, offerButtons, only } from "./offers.js";

/** At a larger table, the tally leaves out the bots that have not won. */
const FEW = 4;

/** Such an offer goes under the list of players. @param {Wire.Offer} offer */
export const isAboutSeats = ({ name }) => name === "bot" || name === "readmit";

/** @param {Player} player @param {Wire.RoomScreen} room */
export function seats(player, room) {
  const row = (/** @type {Wire.Person} */ person) => personRow(player, person);
  const free = Array(room.empty_seats).fill(
    h("li.free", {}, h("span.avatar"), h("div", {}, "A free seat")),
  );
  return [
    h("ul.rows.seats", {}, room.seats.map(row), free, room.queue.map(row)),
    room.more_seats > 0 && h("p.quiet", {}, `And ${room.more_seats} more.`),
    h("div.choices", {}, offerButtons(player, only(room.offers, "readmit"))),
    addBot(player, room.offers),
  ];
}

/** @param {Player} player @param {Wire.Person} person */
export function personRow(player, { name, bot, note, wins, ready, offers }) {
  const notes = [note, wins !== undefined && counted(wins, "win")].filter(Boolean).join(", ");
  return h(
    "li",
    { key: `${name} ${bot}` },
    avatar(name, bot),
    h("div", {}, h("b", {}, named(name)), h("small", {}, capitalised(notes))),
    ready !== undefined &&
      h("span.tag", { class: [ready && "yes"] }, ready ? "Ready" : "Not ready"),
    compactButtons(player, offers, ` ${name}`),
  );
}

/** A button for each level on offer. @param {Player} player @param {Wire.Offer[]} offers */
export function addBot(player, offers) {
  const levels = only(offers, "bot").filter(({ subject }) => subject);
  const title = h("span", {}, icon("bot"), "Add a bot");
  return levels.length > 0 && h("div.add-bot", {}, title, offerButtons(player, levels, " bot"));
}

/** The wins so far, and who wants another match. @param {Wire.RoomScreen} room @param {() => void} onclick */
export function tally({ seats, queue }, onclick) {
  const one = (/** @type {Wire.Person} */ { name, bot, ready, wins }) => {
    const tick = ready && !bot && [icon("tick"), unseen(", ready")];
    return h("span", {}, avatar(name, bot), unseen(`${name}, wins: `), h("b", {}, wins), tick);
  };
  const shown = seats.filter((seat) => seat.wins || !seat.bot || seats.length <= FEW);
  const resting = queue.filter((seat) => seat.wins);
  return h("button.tally", { onclick }, h("small", {}, "Wins"), [...shown, ...resting].map(one));
}

/** Of the page, or of one room. @param {string} [code] */
export const qrCode = (code) =>
  h("img.qr", { src: code ? `qr/${code}.svg` : "qr.svg", alt: "The link, as a QR code" });

/** @param {Model} model */
export const pageLink = ({ welcome }) => welcome?.page ?? new URL(".", location.href).href;

/** @param {string} link */
export const asTyped = (link) => h("p.link", {}, link.replace(/^http:\/\/|\/$/g, ""));

/** @param {Player} player @param {Wire.RoomScreen} room */
export function invitation({ model, shell }, { room }) {
  const url = `${pageLink(model)}#${room}`;
  const copy = () => shell.notify(copyText(url) ? "The link is copied." : `The link is ${url}`);
  // Closing the phone's list of apps counts as a failure, which needs no telling.
  const share = () => navigator.share({ url }).catch(() => {});
  const pass =
    "share" in navigator ? button("Share the link", share) : button("Copy the link", copy);
  const advice = h("small", {}, "Scan it, or give the code");
  const words = h("div", {}, advice, h("p.big-code", {}, room), asTyped(url), pass);
  return h("div.invitation", {}, model.welcome?.page && qrCode(room), words);
}

/** Plain http has no `navigator.clipboard`, so this copies from a field. @param {string} text */
function copyText(text) {
  const focused = document.activeElement;
  const field = Object.assign(document.createElement("input"), { value: text, readOnly: true });
  Object.assign(field.style, { position: "fixed", top: 0, opacity: 0 });
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.focus({ preventScroll: true });
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}
