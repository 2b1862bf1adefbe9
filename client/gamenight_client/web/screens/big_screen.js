// What a television shows: the live boards, a tournament, the scores, and always the way in.

/** @import {Model} from "../session/model.js" */
import { aside, cover, table } from "../scenes/table.js";
import { FORMATS, listed, vacancy } from "../session/sentences.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { avatar, icon, logo, named, panel } from "../ui/parts.js";
import { banner } from "./banner.js";
import { bracket, pairings } from "./bracket.js";
import { podium, ranking } from "./ranking.js";
import { pageLink, qrCode } from "./seats.js";
import { describe } from "./tournament.js";

const MOST_ROWS = 8;
const MOST_PEOPLE = 24;
const MOST_OPEN_TABLES = 3;
const MOST_COVERS = 5;
const BRACKET_ROUNDS = 4;
const PAGE_MS = 8000;

/** @param {Model} model @param {Model[]} boards @param {Wire.Tournament} [tournament] */
export function bigScreen(model, boards, tournament) {
  const { rows, podium: winners } = model.scoreboard;
  const crowned = tournament?.winners.length ? tournament : undefined;
  const across =
    tournament || boards.length !== 4 ? Math.min(boards.length, tournament ? 4 : 3) : 2;
  const main = [
    crowned &&
      ceremony(
        `${model.title(crowned.game)} champion`,
        crowned.standings,
        crowned.format !== "knockout",
      ),
    !crowned && boards.length > 0 && h("div.live-boards", { vars: { across } }, boards.map(board)),
    tournament && contest(model, tournament, boards.length > 0 && !crowned),
    !tournament &&
      !boards.length &&
      winners.length > 0 &&
      ceremony("The evening's winners", winners),
  ].filter(Boolean);
  const open = model.lobby.rooms.filter((room) => room.phase === "waiting" && room.free_seats);
  const side = [
    main.length > 0 && h("section.panel.way-in", {}, wayIn(model)),
    rows.length > 0 && panel("Tonight", ranking(paged(rows, MOST_ROWS))),
    open.length > 0 && panel("Open tables", openTables(model, paged(open, MOST_OPEN_TABLES))),
    !rows.length && main.length > 0 && panel("Here now", people(model.lobby.people)),
  ].filter(Boolean);
  return h(
    "div.big-screen",
    {},
    h(
      "main",
      {},
      model.hostPaused && h("p.pause-note", {}, icon("pause"), "The host has paused all games."),
      main.length ? main : welcome(model),
    ),
    side.length > 0 && h("aside", {}, main.length > 0 && logo(), side),
  );
}

/** @param {Model} model @param {import("../ui/dom.js").Child} [more] */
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
    h(
      "div.way-in",
      {},
      wayIn(
        model,
        address && h("p.quiet", {}, "In a terminal: ", h("code", {}, `gamenight join ${address}`)),
      ),
    ),
    people(model.lobby.people),
    h("ul.shelf", {}, paged(model.games, MOST_COVERS).map(game)),
  );
}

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

/** @param {Model} model @param {Wire.Tournament} tournament @param {boolean} cramped */
function contest(model, tournament, cramped) {
  const { game, format, rounds, standings, planned_rounds: planned } = tournament;
  const latest = rounds.at(-1) ?? [];
  const first = Math.max(0, planned - BRACKET_ROUNDS + Number(cramped));
  const most = cramped ? MOST_ROWS / 2 : MOST_ROWS;
  const standing = () => {
    if (!rounds.length) return people(standings.map((entrant) => entrant.name));
    if (format === "knockout" && rounds.length > first) return bracket(tournament, {}, first);
    const places = format !== "knockout" && ranking(paged(standings, most + 2));
    return h("div.league", {}, places, pairings(paged(latest, most), {}));
  };
  const title = `${model.title(game)} · ${FORMATS[format]}`;
  return h(
    "section.panel.contest",
    {},
    h("h2", {}, title, h("small", {}, describe(tournament))),
    standing(),
  );
}

/** @param {string} title @param {Parameters<typeof podium>[0]} rows @param {boolean} [scored] */
const ceremony = (title, rows, scored) =>
  h("section.ceremony", { key: title }, h("h2", {}, title), podium(rows, scored), confetti());

/** @param {Model} model @param {Wire.RoomSummary[]} rooms */
function openTables(model, rooms) {
  const line = (/** @type {Wire.RoomSummary} */ room) =>
    h(
      "li",
      { key: room.room },
      h(
        "div",
        {},
        h("b", {}, model.title(room.game)),
        h("small", {}, `${listed(room.players)} · ${vacancy(room)}`),
      ),
      h("span.code", {}, room.room),
    );
  return h("ul.rows", {}, rooms.map(line));
}

/** @param {string[]} names */
const people = (names) =>
  h(
    "ul.people",
    {},
    paged(names, MOST_PEOPLE).map((name) => h("li", { key: name }, avatar(name), named(name))),
  );

/** Nobody scrolls a television, so long lists take turns. @template T @param {T[]} items @param {number} most */
function paged(items, most) {
  const page = Math.floor(Date.now() / PAGE_MS) % Math.ceil(items.length / most);
  return items.slice(page * most, (page + 1) * most);
}
