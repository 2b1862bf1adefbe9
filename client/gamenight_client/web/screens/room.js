// A room: its people while they gather, and then the table, until the next match replaces it.

/** @import {Player} from "../player.js" */
/** @import {Position} from "../session/position.js" */
import { moves, picker } from "../scenes/moves.js";
import { aside, table } from "../scenes/table.js";
import { variantInWords, waitingFor } from "../session/sentences.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { button, icon, iconButton, mainButton, panel } from "../ui/parts.js";
import { banner } from "./banner.js";
import { chat } from "./chat.js";
import { rules } from "./lobby_sheets.js";
import { changeGame, leave, openChat, roomMenu, showPeople } from "./room_menu.js";
import { invitation, seats, tally } from "./seats.js";

const hasRoomForChat = matchMedia("(min-width: 900px) and (min-height: 620px)");

/** @param {Player} player @param {Wire.Room} room */
export function roomScreen(player, room) {
  const { model } = player;
  const { position } = model;
  const mayResume =
    room.tournament === null ? room.paused_by && model.seat : room.paused_by === model.name;
  if (hasRoomForChat.matches) player.unread = 0;
  return h(
    "div.room",
    { key: room.room, class: [position?.state.legal.length && "my-turn"] },
    header(player, room),
    h(
      "main",
      { class: [position ? "at-table" : "gathering"] },
      banner(model, room),
      position ? match(player, position) : gathering(player, room),
      h(
        "div.dock",
        {},
        mayResume && resume(player),
        position && model.playing ? moves(player, position) : betweenMatches(player, room),
      ),
      hasRoomForChat.matches && chat(player),
    ),
    position?.outcome === "win" && confetti(position.state.match),
  );
}

/** @param {Player} player @param {Wire.Room} room */
function header(player, room) {
  const { model, shell, unread } = player;
  const notes = [variantInWords(room.variant), room.spectators && `${room.spectators} watching`];
  return h(
    "header",
    {},
    iconButton("back", "Leave the room", () => leave(player)),
    h(
      "div.title",
      {},
      h("h1", { tabindex: -1 }, model.title(room.game)),
      h("small", {}, [`Room ${room.room}`, ...notes].filter(Boolean).join(" · ")),
    ),
    !hasRoomForChat.matches &&
      iconButton(
        "chat",
        unread ? `Chat, ${unread} unread` : "Chat",
        () => openChat(player),
        unread > 0 && h("span.badge", { key: unread }, Math.min(unread, 99)),
      ),
    iconButton("menu", "Menu", () => shell.open(() => roomMenu(player))),
  );
}

/** @param {Player} player @param {Position} position */
function match(player, position) {
  const { bestScore, latestNews } = player.model;
  /** @type {Scene.Figure[]} */
  const best = bestScore === undefined ? [] : [{ node: "figure", label: "Best", value: bestScore }];
  const away = player.model.room?.seats.find((seat) => !seat.connected);
  const latest = away ? `${away.name} has lost connection.` : latestNews;
  return [
    table(position, picker(player, position)),
    aside([...(position.scene.aside ?? []), ...best]),
    h("p.latest", { key: latest }, latest),
  ];
}

/** @param {Player} player @param {Wire.Room} room */
function gathering(player, room) {
  const { model, actions } = player;
  const game = model.game(room.game);
  const howToPlay = game && panel("How to play", rules(game));
  const mustRead = actions.needsConsent && model.mayGetReady;
  return h(
    "div.foyer",
    { tabindex: 0, role: "group", "aria-label": "The room" },
    mustRead && howToPlay,
    panel("Players", seats(player, room)),
    room.tournament === null && panel("Invite friends", invitation(model, room)),
    !mustRead && howToPlay,
  );
}

/** @param {Player} player */
const resume = ({ actions }) => button([icon("play"), "Resume"], () => actions.togglePause());

/** For whoever has no move to make in this match. @param {Player} player @param {Wire.Room} room */
function betweenMatches(player, room) {
  const { model, actions } = player;
  const { position, seat, placeInQueue, inMatch } = model;
  const first = actions.needsConsent ? "Accept the rules" : "I'm ready";
  const over = Boolean(position?.state.result);
  const again = over && position?.state.seat !== null;
  const full = room.seats.length >= room.max_seats && !room.seats.some((each) => each.level);
  const outside = !seat && !placeInQueue && room.tournament === null;
  const { tournament } = room;
  const note = [
    placeInQueue && `You are number ${placeInQueue} in the queue.`,
    seat && inMatch && position && "You play in the next match.",
    over && seat?.ready && waitingFor(room),
  ].find(Boolean);
  // The rules are on show only while there is no table.
  const getReady = () => (position && actions.needsConsent ? consent(player) : actions.getReady());
  return [
    over && room.seats.length > 1 && tally(room, () => showPeople(player)),
    note && h("p.hint", {}, note),
    h(
      "div.choices",
      {},
      model.mayGetReady &&
        h("button.button.main.big.ready", { onclick: getReady }, again ? "Play again" : first),
      outside &&
        mainButton(full ? "Queue for a seat" : "Take a seat", () => actions.join(room.room)),
      model.ownsRoom && !inMatch && button("Change game", () => changeGame(player)),
      tournament !== null && button("Tournament", () => player.showTournament(tournament)),
    ),
  ];
}

/** @param {Player} player */
function consent({ model, actions, shell }) {
  const game = model.game(model.room?.game);
  const accept = mainButton("Accept the rules", () => actions.getReady().then(() => shell.close()));
  shell.open(() => game && { title: `How to play ${game.title}`, body: [rules(game), accept] });
}
