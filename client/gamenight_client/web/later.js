// All that a player needs beyond the lobby. It comes second, so that the lobby is quick.

/** @import {Player} from "./player.js" */
/** @import {Sheet} from "./ui/shell.js" */
import { listenForMoves } from "./scenes/input.js";
import { onFetch, Part, STAGE } from "./scenes/on_demand.js";
import { podiumSheet } from "./screens/lobby_sheets.js";
import { shortcut } from "./screens/room_menu.js";
import { addStyles, SCENE_STYLES } from "./ui/styles.js";

export { cover } from "./scenes/table.js";
export { accountSheet, reclaimSheet, rulesSheet } from "./screens/lobby_sheets.js";
export { roomScreen } from "./screens/room.js";
export { roomMenu } from "./screens/room_menu.js";

const FORM = new Part(() => import("./screens/form.js"));
const EVENING = new Part(() => import("./screens/tournament.js"), "evening");
const CLUB = new Part(() => import("./screens/club.js"), "club");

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
  if (screen?.kind === "club") return EVENING.need() && CLUB.need()?.clubSheet(player, screen);
  if (screen?.kind === "replay") return CLUB.need()?.replaySheet(player, screen);
  if (screen?.kind === "tournament") return EVENING.need()?.tournamentSheet(player, screen);
}
