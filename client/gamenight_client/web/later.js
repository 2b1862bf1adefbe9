// All that a player needs beyond the lobby. It comes second, so that the lobby is quick.

/** @import {Player} from "./player.js" */
/** @import {Sheet} from "./ui/shell.js" */
import { listenForMoves } from "./scenes/input.js";
import { onFetch, Part, STAGE } from "./scenes/on_demand.js";
import { podiumSheet, standingsSheet } from "./screens/lobby_sheets.js";
import { shortcut } from "./screens/room_menu.js";
import { addStyles, SCENE_STYLES } from "./ui/styles.js";

export { cover } from "./scenes/table.js";
export { accountSheet, reclaimSheet, rulesSheet } from "./screens/lobby_sheets.js";
export { roomScreen } from "./screens/room.js";
export { roomMenu } from "./screens/room_menu.js";

const FORM = new Part(() => import("./screens/form.js"));
const EVENING = new Part(() => import("./screens/tournament.js"), "evening");

export const scrollStage = () => STAGE.module?.scrollStage();

/** @param {Player} player */
export function start(player) {
  listenForMoves(player, (key) => shortcut(player, key));
  onFetch.arrived = () => player.shell.redraw();
  onFetch.failed = () => player.reloadOnceConnected();
  return addStyles(...SCENE_STYLES, "sheets");
}

/** @param {Player} player @param {Wire.Sheet?} screen @returns {Sheet | undefined} */
export function serverSheet(player, screen) {
  if (screen?.kind === "form") return FORM.need()?.formSheet(player, screen);
  if (screen?.kind === "podium") return EVENING.need() && podiumSheet(player, screen);
  if (screen?.kind === "standings") return EVENING.need() && standingsSheet(player, screen);
  if (screen?.kind === "tournament") return EVENING.need()?.tournamentSheet(player, screen);
}
