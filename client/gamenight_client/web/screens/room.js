// A room: its people while they gather, and then the table, until the next match replaces it.

/** @import {Player} from "../player.js" */
/** @import {Position} from "../session/position.js" */
/** @import {Child} from "../ui/dom.js" */
import { moves } from "../scenes/moves.js";
import { aside, table } from "../scenes/table.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { iconButton, panel } from "../ui/parts.js";
import { banner } from "./banner.js";
import { chat, chatButton, hasRoomForChat } from "./chat.js";
import { rules } from "./lobby_sheets.js";
import { compactButtons, except, offerButtons, only } from "./offers.js";
import { roomMenu, showPeople } from "./room_menu.js";
import { invitation, isAboutSeats, seats, tally } from "./seats.js";

/** @param {Player} player @param {Wire.RoomScreen} room @param {Child} alert */
export function roomScreen(player, room, alert) {
  const { position, banner: standing } = player.model;
  return h(
    "div.room",
    { key: room.room, class: [position?.state.legal.length && "my-turn"] },
    header(player, room),
    h(
      "main",
      { class: [position ? "at-table" : "gathering"] },
      h(
        "div.banners",
        {},
        alert,
        standing && banner(unrepeated(standing, position), offerButtons(player, standing.offers)),
      ),
      position ? match(player, room, position) : gathering(player, room),
      dock(player, room),
      hasRoomForChat.matches && chat(player),
    ),
    standing?.mood === "win" && confetti(room.match),
  );
}

/** Without a detail that the scene's prompt has too. @param {Wire.Banner} banner @param {Position} [position] */
function unrepeated(banner, position) {
  const repeats = position?.table.some(
    (node) => node.node === "prompt" && node.text === banner.detail,
  );
  return repeats ? { ...banner, detail: "" } : banner;
}

/** @param {Player} player @param {Wire.RoomScreen} room */
function header(player, { room, title, terms, watching, tournament, offers }) {
  const notes = [`Room ${room}`, terms, watching && `${watching} watching`].filter(Boolean);
  // At a tournament's table, which match this is matters more than the code.
  if (tournament !== null && terms) notes.shift();
  return h(
    "header",
    {},
    compactButtons(player, only(offers, "leave"), " the room"),
    h("div.title", {}, h("h1", { tabindex: -1 }, title), h("small", {}, notes.join(" · "))),
    chatButton(player),
    iconButton("menu", "Menu", () => player.open(() => roomMenu(player))),
  );
}

/** @param {Player} player @param {Wire.RoomScreen} room @param {Position} position */
function match({ model, actions }, room, position) {
  const { bestScore, latestNews } = model;
  /** @type {Wire.Figure[]} */
  const best = bestScore === undefined ? [] : [{ node: "figure", label: "Best", value: bestScore }];
  // The banner tells of those who are away and awaited.
  const away = !position.state.banner.detail && room.seats.find((seat) => seat.away);
  const latest = away ? `${away.name} is away.` : latestNews;
  const pick = (/** @type {unknown} */ action) => actions.move(action);
  return [
    table(position, room.playing ? { pick, waiting: actions.waitingMove } : {}),
    aside(position, best),
    h("p.latest", { key: latest }, latest),
  ];
}

/** @param {Player} player @param {Wire.RoomScreen} room */
function gathering(player, room) {
  const howToPlay = panel("How to play", rules(player.model.game(room.game)));
  const mustRead = room.consent && room.role === "seated";
  return h(
    "div.foyer",
    { tabindex: 0, role: "group", "aria-label": "The room" },
    mustRead && howToPlay,
    panel("Players", seats(player, room)),
    room.tournament === null && panel("Invite friends", invitation(player, room)),
    !mustRead && howToPlay,
  );
}

/** What is nearest the thumb: the moves, and the offers. @param {Player} player @param {Wire.RoomScreen} room */
function dock(player, room) {
  const { position, banner } = player.model;
  const isInMenu = (/** @type {Wire.Offer} */ { place, name }) =>
    place === "menu" || (place === "host" && name !== "host");
  const offers = room.offers.filter((offer) => !isInMenu(offer) && !isAboutSeats(offer));
  if (position && room.playing) {
    // The way to the tournament is in the menu too, and the table needs the space.
    const buttons = offerButtons(player, except(offers, "tournament"));
    return h("div.dock", {}, h("div.choices", {}, buttons), moves(player, position));
  }
  const notes = [banner?.mood !== "paused" && room.paused, room.note].filter(Boolean);
  return h(
    "div.dock",
    {},
    position && !room.running && room.tally && tally(room, () => showPeople(player)),
    notes.map((note) => h("p.hint", {}, note)),
    h("div.choices", {}, offerButtons(player, offers)),
  );
}
