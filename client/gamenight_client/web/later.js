// All that a player needs beyond the lobby. It comes second, so that the lobby is quick.

/** @import {Player} from "./player.js" */
import { listenForMoves } from "./scenes/input.js";
import { roomKeys } from "./screens/room_menu.js";
import { addStyles } from "./ui/styles.js";

export { cover } from "./scenes/table.js";
export { accountSheet, podiumSheet, standingsSheet } from "./screens/lobby_sheets.js";
export { newRoom, newTournament } from "./screens/new_room.js";
export { roomScreen } from "./screens/room.js";
export { tournament } from "./screens/tournament.js";

/** @param {Player} player */
export function start(player) {
  listenForMoves(player, roomKeys(player));
  return addStyles("room", "table", "grids", "hands", "sheets", "evening");
}
