// What can be done in a room besides moving, by its menu or by a key.

/** @import {Player} from "../player.js" */
import { h } from "../ui/dom.js";
import { button, mainButton } from "../ui/parts.js";
import { chat } from "./chat.js";
import { menuItem, moveItem, rulesSheet } from "./lobby_sheets.js";
import { newRoom } from "./new_room.js";
import { invitation, seats } from "./seats.js";

/** The letters are those that no scene may take. @param {Player} player @returns {Record<string, () => unknown>} */
export const roomKeys = (player) => ({
  c: () => openChat(player),
  l: () => leave(player),
  r: () => player.model.playing && resign(player),
  z: () => player.actions.togglePause(),
  "?": () => showRules(player),
});

/** @param {Player} player */
export function roomMenu(player) {
  const { model, actions, shell } = player;
  const { room, playing, position } = model;
  if (!room) return undefined;
  const { tournament } = room;
  const pause = () => actions.togglePause().then(() => shell.close());
  const body = [
    menuItem("rules", "Rules", () => showRules(player)),
    menuItem("people", "Players and invitation", () => showPeople(player)),
    tournament !== null &&
      menuItem("trophy", "Tournament", () => player.showTournament(tournament)),
    model.seat && tournament === null && menuItem("pause", room.paused ? "Resume" : "Pause", pause),
    model.ownsRoom && !model.inMatch && menuItem("swap", "Change game", () => changeGame(player)),
    moveItem(player),
    playing &&
      menuItem("flag", position?.isPuzzle ? "Start again" : "Resign", () => resign(player)),
    menuItem("back", "Leave the room", () => leave(player)),
  ];
  return { title: `Room ${room.room}`, body };
}

/** @param {Player} player */
export function showPeople(player) {
  const { model, shell } = player;
  shell.open(() => {
    const { room } = model;
    return room
      ? { title: "Players", body: [seats(player, room), invitation(model, room)] }
      : undefined;
  });
}

/** @param {Player} player */
export function changeGame(player) {
  const game = player.model.game(player.model.room?.game);
  if (game) player.shell.open(() => newRoom(player, game));
}

/** @param {Player} player */
export function openChat(player) {
  const beside = document.querySelector(".room .chat input");
  if (beside instanceof HTMLElement) return beside.focus();
  player.shell.open(() => {
    player.unread = 0;
    return { title: "Chat", body: chat(player) };
  });
}

/** @param {Player} player */
export function leave(player) {
  const { playing, room, seat } = player.model;
  const go = () => player.actions.send("leave");
  const paired = player.model.tournaments.get(room?.tournament ?? -1)?.rounds.at(-1);
  if (seat && paired?.some((pairing) => pairing.room === room?.room && !pairing.decided)) {
    return confirm(player, "Leave the table?", "You forfeit this pairing.", "Leave", go);
  }
  return playing
    ? confirm(player, "Leave the room?", "You give up this match.", "Leave", go)
    : go();
}

/** @param {Player} player */
function resign(player) {
  const { model, actions } = player;
  if (model.position?.isPuzzle) {
    confirm(player, "Start again?", "This game ends here.", "Start again", () => actions.restart());
  } else {
    const cost = "You give up this match, and stay in the room.";
    confirm(player, "Resign?", cost, "Resign", () => actions.resign());
  }
}

/** @param {Player} player */
function showRules({ model, shell }) {
  const game = model.game(model.room?.game);
  if (game) shell.open(() => rulesSheet(game));
}

/**
 * @param {Player} player @param {string} title @param {string} cost
 * @param {string} label @param {() => Promise<void>} act
 */
export function confirm({ shell }, title, cost, label, act) {
  const agree = () => {
    shell.close();
    return act();
  };
  const answers = [button("Not now", () => shell.close()), mainButton(label, agree)];
  shell.open(() => ({ title, body: [h("p", {}, cost), h("div.choices", {}, answers)] }));
}
