// Who sits in a room, who waits for a seat, and how to bring more.

/** @import {Player} from "../player.js" */
/** @import {Model} from "../session/model.js" */
import { counted, labelled } from "../session/sentences.js";
import { h } from "../ui/dom.js";
import { avatar, button, icon, iconButton, named, unseen } from "../ui/parts.js";

/** At a larger table, the tally leaves out the bots that have not won. */
const FEW = 4;

/** @param {Player} player @param {Wire.Room} room */
export function seats({ model, actions }, room) {
  /** @param {Wire.SeatInfo} seat @param {string} [queueing] */
  const line = (seat, queueing) => {
    const { name, level } = seat;
    const own = name === model.name && !level;
    const notes = [
      own && "you",
      level ? `${room.random_bots ? "random" : level} bot` : seat.bot && "program",
      name === room.owner && !level && "owner",
      !seat.connected && "away",
      queueing,
      room.round > 0 && counted(seat.wins, "win"),
    ];
    const ready = seat.ready || level;
    return h(
      "li",
      { key: `${name} ${level}` },
      avatar(name, seat.bot),
      h(
        "div",
        {},
        h("b", {}, named(name)),
        h("small", {}, labelled(notes.filter(Boolean).join(", "))),
      ),
      !queueing &&
        !model.inMatch &&
        h("span.tag", { class: [ready && "yes"] }, ready ? "Ready" : "Not ready"),
      model.ownsRoom &&
        !own &&
        iconButton("close", `Remove ${name}`, () => actions.send("remove", { name })),
    );
  };
  const free = Array.from({ length: Math.max(0, room.min_seats - room.seats.length) }, () =>
    h("li.free", {}, h("span.avatar"), h("div", {}, "A free seat")),
  );
  const queue = room.queue.map((seat, place) => line(seat, `number ${place + 1} in the queue`));
  const add = (/** @type {Wire.Level} */ level) => actions.send("add_bot", { level });
  return [
    h(
      "ul.rows.seats",
      {},
      room.seats.map((seat) => line(seat)),
      free,
      queue,
    ),
    model.ownsRoom && room.seats.length < room.max_seats && addBot(room.random_bots, add),
  ];
}

/** @param {boolean} random Whether levels mean nothing. @param {(level: Wire.Level) => unknown} add */
export function addBot(random, add) {
  /** @type {Wire.Level[]} */
  const levels = random ? ["normal"] : ["easy", "normal", "hard"];
  const offer = (/** @type {Wire.Level} */ level) => {
    const word = random ? "random" : level;
    return button(labelled(word), () => add(level), { "aria-label": `Add a bot: ${word}` });
  };
  return h("div.add-bot", {}, h("span", {}, icon("bot"), "Add a bot"), levels.map(offer));
}

/** The wins so far, and who wants another match. @param {Wire.Room} room @param {() => void} onclick */
export function tally(room, onclick) {
  const one = (/** @type {Wire.SeatInfo} */ { name, bot, level, ready, wins }) =>
    h(
      "span",
      {},
      avatar(name, bot),
      unseen(`${name}, wins: `),
      h("b", {}, wins),
      ready && !level && [icon("tick"), unseen(", ready")],
    );
  const shown = room.seats.filter((seat) => seat.wins || !seat.level || room.seats.length <= FEW);
  const resting = room.queue.filter((seat) => seat.wins);
  return h("button.tally", { onclick }, h("small", {}, "Wins"), [...shown, ...resting].map(one));
}

/** Of the page, or of one room. @param {string} [code] */
export const qrCode = (code) =>
  h("img.qr", { src: code ? `qr/${code}.svg` : "qr.svg", alt: "The link, as a QR code" });

/** As one would type it. @param {Model} model */
export const pageLink = ({ welcome }) =>
  (welcome?.page ?? new URL(".", location.href).href).replace(/^http:\/\//, "");

/** @param {Model} model @param {Wire.Room} room */
export const invitation = (model, room) =>
  h(
    "div.invitation",
    {},
    model.welcome?.page && qrCode(room.room),
    h(
      "div",
      {},
      h("small", {}, "Scan it, or give the code"),
      h("p.big-code", {}, room.room),
      h("p.link", {}, `${pageLink(model)}#${room.room}`),
    ),
  );
