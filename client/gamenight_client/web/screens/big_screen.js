// What a television shows: the live boards, a tournament, the scores, and always the way in.

/** @import {Model} from "../session/model.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Row} from "./ranking.js" */
import { aside, cover, table } from "../scenes/table.js";
import { FORMATS, listed } from "../session/sentences.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { logo, panel } from "../ui/parts.js";
import { banner } from "./banner.js";
import { bracket, pairings } from "./bracket.js";
import { hostPause, people } from "./lobby.js";
import { podium, ranking } from "./ranking.js";
import { pageLink, qrCode } from "./seats.js";
import { describe } from "./tournament.js";

const PAGE_MS = 8000;
const LEADERS = 3;
/** How many of each thing fit, with the screen to itself and when it shares. */
const FITS = {
  alone: { rounds: 4, places: 12, pairings: 14 },
  sharing: { rounds: 3, places: 5, pairings: 6, boards: 4 },
  side: { places: 7, tables: 4, people: 10 },
  covers: 5,
  entrants: 48,
};

/** @param {Model} model @param {Model[]} watchers @param {Wire.Tournament} [tournament] */
export function bigScreen(model, watchers, tournament) {
  const main = spectacle(model, watchers, tournament).filter(Boolean);
  const lists = sideLists(model);
  const side = main.length
    ? [logo(), h("section.panel.way-in", {}, wayIn(model)), ...paged(lists, 1)]
    : paged(lists, 2);
  return h(
    "div.big-screen",
    {},
    h("main", {}, hostPause(model), main.length ? main : welcome(model)),
    side.length > 0 && h("aside", {}, side),
  );
}

/** @param {Model} model @param {Model[]} watchers @param {Wire.Tournament} [tournament] */
function spectacle(model, watchers, tournament) {
  if (tournament?.winners.length) {
    const { game, standings, format } = tournament;
    const title = `${model.title(game)} champion`;
    return [ceremony(title, standings, format !== "knockout"), contest(model, tournament, true)];
  }
  if (tournament) {
    const friendly = (/** @type {Model} */ { room }) => Number(room?.tournament === null);
    const shown = [...watchers]
      .sort((a, b) => friendly(a) - friendly(b))
      .slice(0, FITS.sharing.boards);
    return [
      boards(shown, shown.length, shown.length < 3),
      contest(model, tournament, shown.length > 0),
    ];
  }
  const { length } = watchers;
  const winners = model.scoreboard.podium;
  const across = length > 3 ? Math.ceil(length / 2) : length;
  if (length) return [boards(watchers, across, length === 1 || length === 4)];
  return [winners.length > 0 && ceremony("The evening's winners", winners)];
}

/** @param {Model} model */
function sideLists(model) {
  const { scoreboard, lobby } = model;
  const open = lobby.rooms.filter(
    (room) => room.phase === "waiting" && room.free_seats && room.tournament === null,
  );
  const line = (/** @type {Wire.RoomSummary} */ { room, game, players }) =>
    h(
      "li",
      { key: room },
      h("div", {}, h("b", {}, model.title(game)), h("small.name", {}, listed(players))),
      h("span.code", {}, room),
    );
  const scored = scoreboard.rows.length > 0;
  return [
    scored && panel("Tonight", leaders(scoreboard.rows, FITS.side.places)),
    open.length > 0 &&
      panel("Open tables", h("ul.rows", {}, paged(open, FITS.side.tables, 2).map(line))),
    !scored &&
      lobby.people.length > 0 &&
      panel("Here now", people(paged(lobby.people, FITS.side.people, 2))),
  ].filter(Boolean);
}

/** @param {Model} model @param {Child} [more] */
const wayIn = (model, more) => [
  model.welcome?.page && qrCode(),
  h(
    "div",
    {},
    h("h2", {}, "Scan to play"),
    h("p.link", {}, pageLink(model).replace(/\/$/, "")),
    more,
  ),
];

/** While nothing is being played. @param {Model} model */
function welcome(model) {
  const [address] = model.welcome?.addresses ?? [];
  const command = h("code", {}, `gamenight join ${address}`);
  const game = (/** @type {Wire.GameInfo} */ each) =>
    h(
      "li.game",
      { key: each.name, vars: { place: model.games.indexOf(each) } },
      h("div.cover", { "aria-hidden": true }, cover(each)),
      h("h3", {}, each.title),
    );
  return h(
    "div.welcome",
    {},
    logo(),
    h("div.way-in", {}, wayIn(model, address && h("p.quiet", {}, "In a terminal: ", command))),
    h("ul.shelf", {}, paged(model.games, FITS.covers).map(game)),
  );
}

/** @param {Model[]} watchers @param {number} across @param {boolean} broad Of each. */
const boards = (watchers, across, broad) =>
  across > 0 &&
  h("div.live-boards", { class: [broad && "broad"], vars: { across } }, watchers.map(board));

/** @param {Model} watcher */
function board(watcher) {
  const { room, position } = watcher;
  if (!room || !position) return null;
  return h(
    "section.live-board",
    { key: room.room },
    h("h2", {}, watcher.title(room.game), h("small", {}, position.state.players.join(" · "))),
    table(position),
    aside(position.scene.aside ?? []),
    banner(watcher, room),
  );
}

/** @param {Model} model @param {Wire.Tournament} tournament @param {boolean} sharing */
function contest(model, tournament, sharing) {
  const { game, format, rounds, standings, planned_rounds: planned } = tournament;
  const fits = sharing ? FITS.sharing : FITS.alone;
  const first = Math.max(0, planned - fits.rounds);
  const standing = () => {
    if (!rounds.length) return people(paged(standings, FITS.entrants).map(({ name }) => name));
    if (format === "knockout" && rounds.length > first) return bracket(tournament, {}, first);
    const places = format !== "knockout" && leaders(standings, fits.places);
    return h("div.league", {}, places, pairings(paged(rounds.at(-1) ?? [], fits.pairings), {}));
  };
  const title = `${model.title(game)} · ${FORMATS[format]}`;
  const head = h("h2", {}, title, h("small", {}, describe(tournament)));
  return h("section.panel.contest", {}, head, standing());
}

/** @param {string} title @param {Row[]} rows @param {boolean} [scored] */
const ceremony = (title, rows, scored) =>
  h("section.ceremony", { key: title }, h("h2", {}, title), podium(rows, scored), confetti());

/** The first places stay, and the others take turns below them. @param {Row[]} rows @param {number} most */
const leaders = (rows, most) =>
  ranking([...rows.slice(0, LEADERS), ...paged(rows.slice(LEADERS), most - LEADERS, 2)]);

/**
 * Nobody scrolls a television, so a long list is shown in turns, each of them full.
 * @template T @param {T[]} items @param {number} most
 * @param {number} [turns] How many a page lasts: 2 for a list that alternates with another.
 */
function paged(items, most, turns = 1) {
  const page = Math.floor(Date.now() / PAGE_MS / turns) % Math.ceil(items.length / most);
  return items.slice(0, (page + 1) * most).slice(-most);
}
