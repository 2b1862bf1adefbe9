// What can be done besides moving, by a room's menu or by a key.

/** @import {Player} from "../player.js" */
import { openChat } from "./chat.js";
import { moveItem, rulesSheet, soundItem } from "./lobby_sheets.js";
import { except, hostControls, menuItem, menuItems, only, take } from "./offers.js";
import { invitation, isAboutSeats, seats } from "./seats.js";

/** What a key does on the screen or sheet in front. @param {Player} player @param {string} key */
export function shortcut(player, key) {
  const { main, sheet, room } = player.model;
  if (player.sheets.length) return undefined;
  const offers = (player.shell.covered ? sheet : main)?.offers;
  const name = { "+": "plus", "-": "minus" }[key] ?? key;
  const offer = [...(offers ?? []), ...(main?.alert?.offers ?? [])].find((o) => o.key === name);
  // A form's offer needs the form's values, so only the form itself sends it.
  if (offer && sheet?.kind !== "form") return () => take(player, offer);
  if (key === "c" && !sheet) return () => openChat(player);
  if (key === "?" && room) return () => player.open(() => rulesSheet(player));
}

/** @param {Player} player */
export function roomMenu(player) {
  const { room } = player.model;
  if (!room) return undefined;
  const controls = hostControls(room.offers);
  const offers = room.offers.filter(
    (offer) => offer.place !== "main" && !controls.includes(offer) && !isAboutSeats(offer),
  );
  const body = [
    except(controls, "host").length > 0 &&
      menuItem(player, "sliders", "Host's controls", () => showHostControls(player)),
    menuItem(player, "rules", "Rules", () => player.open(() => rulesSheet(player))),
    menuItem(player, "people", "Players and invitation", () => showPeople(player)),
    menuItems(player, except(offers, "leave")),
    soundItem(player),
    moveItem(player),
    menuItems(player, only(offers, "leave")),
  ];
  return { title: `Room ${room.room}`, body };
}

/** @param {Player} player */
function showHostControls(player) {
  player.open(() => {
    const controls = hostControls(player.model.main?.offers ?? []);
    return { title: "Host's controls", body: menuItems(player, controls) };
  });
}

/** @param {Player} player */
export function showPeople(player) {
  player.open(() => {
    const { room } = player.model;
    if (room) return { title: "Players", body: [seats(player, room), invitation(player, room)] };
  });
}
