// The games, the open tables, the tournaments, tonight's scores and who is here.

/** @import {Player} from "../player.js" */
/** @import {Child} from "../ui/dom.js" */
import { h } from "../ui/dom.js";
import { avatar, button, counted, icon, listed, logo, named, panel } from "../ui/parts.js";
import { chat, chatButton, hasRoomForChat } from "./chat.js";
import { compactButtons, entry, except, hostControls, offerButtons, only, take } from "./offers.js";
import { ranking } from "./ranking.js";

/** @param {Player} player @param {Wire.LobbyScreen} screen @param {Child} alert */
export function lobby(player, screen, alert) {
  const { name } = player.model;
  const account = () => player.open((later) => later.accountSheet(player));
  const contested = screen.tournaments.some((each) => each.phase !== "finished");
  const others = screen.more_people > 0 && h("p.quiet", {}, `And ${screen.more_people} more.`);
  return h(
    "div.lobby",
    {},
    h("header", {}, logo(), chatButton(player), button([avatar(name), named(name)], account)),
    h(
      "main",
      {},
      alert,
      host(player, screen),
      tables(player, screen),
      contested && tournaments(player, screen),
      games(player, screen),
      !contested && tournaments(player, screen),
    ),
    h(
      "aside",
      {},
      hasRoomForChat.matches && panel("Chat", chat(player)),
      tonight(player, screen),
      panel("Here now", people(screen.people), others),
    ),
  );
}

/** @param {Player} player @param {Wire.LobbyScreen} screen */
function host(player, { offers }) {
  const controls = offerButtons(player, hostControls(offers));
  return controls.length > 0 && panel("Host", h("div.row", {}, controls));
}

/** @param {string[]} names */
export function people(names) {
  const chips = names.map((name) => h("li", { key: name }, avatar(name), named(name)));
  return h("ul.people", {}, chips);
}

/** Those that suit the company come first, and the rest follow in brief. @param {Player} player @param {Wire.LobbyScreen} screen */
function games(player, { games: all, suggested, suggested_for }) {
  const suitable = all.filter(({ game }) => suggested.includes(game));
  const others = all.filter((card) => !suitable.includes(card));
  /** @param {string} title @param {Wire.GameCard[]} cards @param {boolean} brief */
  const shelf = (title, cards, brief) => {
    const drawn = cards.map((card) => gameCard(player, card, all.indexOf(card)));
    const list = h("ul.games", { class: [brief && "brief"] }, drawn);
    return cards.length > 0 && h("section.offered", { key: brief }, h("h2", {}, title), list);
  };
  if (!suitable.length) return shelf("Games", all, false);
  return [shelf(suggested_for, suitable, false), shelf("More games", others, true)];
}

/** @param {Player} player @param {Wire.GameCard} card @param {number} place */
function gameCard(player, { game: name, seats, length, offers }, place) {
  const game = player.model.game(name);
  if (!game) return null;
  const { title, summary } = game;
  const facts = [seats, length].filter(Boolean).join(" · ");
  return h(
    "li.game",
    { key: name, vars: { place } },
    h("div.cover", { "aria-hidden": true }, player.later?.cover(game)),
    h("div.about", {}, h("h3", {}, title), h("small", {}, facts), h("p", {}, summary)),
    // A tournament is held from its own panel, which leaves the card less crowded.
    h("div.ways", {}, compactButtons(player, except(offers, "tournament"), `: ${title}`)),
  );
}

/** The lobby's offers are here, unless another panel has them. @param {Player} player @param {Wire.LobbyScreen} screen */
function tables(player, { rooms, more_rooms, offers }) {
  const table = (/** @type {Wire.RoomRow} */ { room, title, players, status, terms, offers }) => {
    const name = h("b", {}, title, " ", h("span.code", {}, room));
    const notes = h("small", {}, status, terms && ` · ${terms}`);
    const about = h("div", {}, name, h("span", {}, listed(players)), notes);
    return h("li", { key: room }, about, compactButtons(player, offers, ` ${room}`));
  };
  const control = (/** @type {Wire.Offer} */ offer) => {
    if (!offer.field || offer.confirm) return offerButtons(player, [offer]);
    return entry(offer.field, (fields) => player.actions.take(offer, fields));
  };
  const shown = except(offers, "tournament", "club", "me").filter(
    ({ place = "button" }) => place === "button",
  );
  return panel(
    "Tables",
    h("ul.rows", {}, rooms.map(table)),
    more_rooms > 0 && h("p.quiet", {}, `And ${counted(more_rooms, "more table")}.`),
    h("div.row", {}, shown.map(control)),
  );
}

/** @param {Player} player @param {Wire.LobbyScreen} screen */
function tournaments(player, { tournaments, offers }) {
  const line = (/** @type {Wire.TournamentRow} */ { tournament, title, status, phase, offers }) =>
    h(
      "li",
      { key: tournament, class: [phase] },
      h("div", {}, h("b", {}, title), h("small", {}, status)),
      compactButtons(player, offers, ` ${title}`),
    );
  const hold = only(offers, "tournament").map((offer) =>
    button([icon("trophy"), offer.label], () => take(player, offer)),
  );
  return panel("Tournaments", h("ul.rows", {}, tournaments.map(line)), h("div.row", {}, hold));
}

/** @param {Player} player @param {Wire.LobbyScreen} screen */
const tonight = (player, { tonight, last_evening, offers }) =>
  panel(
    "Tonight",
    ranking(tonight),
    last_evening && h("p.quiet", {}, h("b", {}, "Last time: "), last_evening.headline),
    h("div.row", {}, offerButtons(player, only(offers, "club", "me"))),
  );
