// What a television shows: the live boards, a tournament, the scores, and always the way in.

/** @import {Model} from "../session/model.js" */
/** @import {Child} from "../ui/dom.js" */
import { aside, cover, isStage, table } from "../scenes/table.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { listed, logo, panel } from "../ui/parts.js";
import { banner } from "./banner.js";
import { bracket, pairings } from "./bracket.js";
import { people } from "./lobby.js";
import { podium, ranking } from "./ranking.js";
import { asTyped, pageLink, qrCode } from "./seats.js";

const PAGE_MS = 8000;
const LEADERS = 3;
/** How many of each thing fit, with the screen to itself and when it shares. */
const FITS = {
  alone: { rounds: 4, places: 12, pairings: 14 },
  sharing: { rounds: 3, places: 5, pairings: 6 },
  side: { places: 7, tables: 4, people: 10 },
  covers: 5,
  entrants: 48,
};

/** @param {Model} model @param {Wire.BigScreen} screen */
export function bigScreen(model, screen) {
  const { alert, ceremony, tournament } = screen;
  const shares = Boolean(ceremony) || screen.boards.length > 0;
  const main = [
    ceremony ? celebration(ceremony) : boards(model, screen),
    tournament && contest(tournament, shares ? FITS.sharing : FITS.alone),
  ].filter(Boolean);
  const lists = sideLists(screen);
  const side = main.length
    ? [logo(), h("section.panel.way-in", {}, wayIn(model)), ...paged(lists, 1)]
    : paged(lists, 2);
  return h(
    "div.big-screen",
    {},
    h("main", {}, alert && banner(alert), main.length ? main : welcome(model)),
    side.length > 0 && h("aside", {}, side),
  );
}

/** @param {Wire.BigScreen} screen */
function sideLists({ tonight, rooms, people: names }) {
  const line = (/** @type {Wire.RoomRow} */ { room, title, players }) => {
    const about = h("div", {}, h("b", {}, title), h("small.name", {}, listed(players)));
    return h("li", { key: room }, about, h("span.code", {}, room));
  };
  const tables = paged(rooms, FITS.side.tables, 2).map(line);
  const scored = tonight.rows.length > 0;
  return [
    scored && panel("Tonight", leaders(tonight, FITS.side.places)),
    rooms.length > 0 && panel("Open tables", h("ul.rows", {}, tables)),
    !scored && names.length > 0 && panel("Here now", people(paged(names, FITS.side.people, 2))),
  ].filter(Boolean);
}

/** @param {Model} model @param {Child} [more] */
const wayIn = (model, more) => [
  model.welcome?.page && qrCode(),
  h("div", {}, h("h2", {}, "Scan to play"), asTyped(pageLink(model)), more),
];

/** While nothing is being played. @param {Model} model */
function welcome(model) {
  const { addresses: [address] = [], games = [], ssh } = model.welcome ?? {};
  const command = h("code", {}, ssh?.command ?? `gamenight join ${address}`);
  const inTerminal = [
    h("p.quiet", {}, "In a terminal: ", command),
    ssh && h("p.quiet.fingerprint", {}, h("code", {}, ssh.fingerprint)),
  ];
  const game = (/** @type {Wire.GameInfo} */ each) =>
    h(
      "li.game",
      { key: each.name, vars: { place: games.indexOf(each) } },
      h("div.cover", { "aria-hidden": true }, cover(each)),
      h("h3", {}, each.title),
    );
  return h(
    "div.welcome",
    {},
    logo(),
    h("div.way-in", {}, wayIn(model, address && inTerminal)),
    h("ul.shelf", {}, paged(games, FITS.covers).map(game)),
  );
}

/** Beside a tournament they make one row, and otherwise two. @param {Model} model @param {Wire.BigScreen} screen */
function boards(model, { boards, tournament }) {
  const { length } = boards;
  const across = tournament || length <= 3 ? length : Math.ceil(length / 2);
  const broad = tournament ? length < 3 : length === 1 || length === 4;
  const drawn = boards.map((each) => board(model, each));
  return length > 0 && h("div.live-boards", { class: [broad && "broad"], vars: { across } }, drawn);
}

/** @param {Model} model @param {Wire.Board} board */
function board(model, { room, title, match, banner: instead }) {
  const position = model.positions.get(match);
  if (!position) return null;
  const { players, result } = position.state;
  const staged = isStage(position);
  const about = staged || !players.length ? `Room ${room}` : players.join(" · ");
  const latest = staged && position.scene.news?.filter(({ minor }) => !minor).at(-1)?.text;
  return h(
    "section.live-board",
    { key: room, class: [staged && "staged"] },
    h("h2", {}, title, h("small", {}, about)),
    table(position),
    aside(position),
    latest && h("p.latest", { key: latest }, latest),
    banner(instead ?? position.state.banner),
    staged && result && !result.aborted && confetti(match),
  );
}

/** @param {Wire.TournamentScreen} screen @param {typeof FITS.alone} fits */
function contest(screen, fits) {
  const { title, format, rounds, ranking } = screen;
  const [current, last] = [rounds.find((round) => round.current), rounds.slice(-fits.rounds)];
  const standing = () => {
    if (!current) return people(paged(ranking.rows, FITS.entrants).map(({ name }) => name));
    if (screen.bracket && last.includes(current)) return bracket(last);
    const places = format !== "knockout" && h("div", {}, leaders(ranking, fits.places));
    return h("div.league", {}, places, pairings(paged(current.pairs, fits.pairings)));
  };
  const head = h("h2", {}, title, h("small", {}, screen.banner.title));
  return h(
    "section.panel.contest",
    {},
    head,
    h("p.quiet", {}, screen.terms.join(" · ")),
    standing(),
  );
}

/** @param {Wire.Ceremony} ceremony */
function celebration(ceremony) {
  const head = h("div", {}, h("h2", {}, ceremony.title), h("p.quiet", {}, ceremony.headline));
  return h("section.ceremony", { key: ceremony.title }, head, podium(ceremony), confetti());
}

/** The first places stay, and the others take turns below them. @param {Wire.Ranking} ranking @param {number} most */
function leaders({ rows, columns }, most) {
  const others = paged(rows.slice(LEADERS), most - LEADERS, 2);
  return ranking({ rows: [...rows.slice(0, LEADERS), ...others], columns });
}

/**
 * Nobody scrolls a television, so a long list is shown in turns, each of them full.
 * @template T @param {T[]} items @param {number} most
 * @param {number} [turns] How many a page lasts: 2 for a list that alternates with another.
 */
function paged(items, most, turns = 1) {
  const page = Math.floor(Date.now() / PAGE_MS / turns) % Math.ceil(items.length / most);
  return items.slice(0, (page + 1) * most).slice(-most);
}
