// All that a player needs beyond the lobby. It comes second, so that the lobby is quick.

/** @import {Player} from "./player.js" */
/** @import {Sheet} from "./ui/shell.js" */
import { listenForMoves } from "./scenes/input.js";
import { onFetch, STAGE } from "./scenes/on_demand.js";
import { formSheet } from "./screens/form.js";
import { podiumSheet, standingsSheet } from "./screens/lobby_sheets.js";
import { shortcut } from "./screens/room_menu.js";
import { tournamentSheet } from "./screens/tournament.js";
import { addStyles, SCENE_STYLES } from "./ui/styles.js";

export { cover } from "./scenes/table.js";
export { accountSheet, reclaimSheet, rulesSheet } from "./screens/lobby_sheets.js";
export { roomScreen } from "./screens/room.js";
export { roomMenu } from "./screens/room_menu.js";

export const scrollStage = () => STAGE.module?.scrollStage();

/** @param {Player} player */
export function start(player) {
  listenForMoves(player, (key) => shortcut(player, key));
  onFetch.arrived = () => player.shell.redraw();
  onFetch.failed = () => player.reloadOnceConnected();
  return addStyles(...SCENE_STYLES, "sheets", "evening");
}

/** @param {Player} player @param {Wire.Sheet?} screen @returns {Sheet | undefined} */
export function serverSheet(player, screen) {
  if (screen?.kind === "form") return formSheet(player, screen);
  if (screen?.kind === "podium") return podiumSheet(player, screen);
  if (screen?.kind === "standings") return standingsSheet(player, screen);
  if (screen?.kind === "tournament") return tournamentSheet(player, screen);
}
