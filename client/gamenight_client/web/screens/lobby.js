// The games, the open tables, the tournaments, tonight's scores and who is here.

/** @import {Player} from "../player.js" */
import {
  FORMATS,
  listed,
  progress,
  seatRange,
  vacancy,
  variantInWords,
} from "../session/sentences.js";
import { h } from "../ui/dom.js";
import {
  avatar,
  button,
  form,
  icon,
  iconButton,
  logo,
  mainButton,
  named,
  panel,
} from "../ui/parts.js";
import { chat } from "./chat.js";
import { ranking } from "./ranking.js";

const LEADERS = 5;

/** @param {Player} player */
export function lobby(player) {
  const { model } = player;
  const account = () => player.open((sheets) => sheets.accountSheet(player));
  const contested = model.lobby.tournaments.some((each) => each.phase !== "finished");
  return h(
    "div.lobby",
    {},
    h("header", {}, logo(), button([avatar(model.name), named(model.name)], account)),
    h(
      "main",
      {},
      hostPause(model),
      tables(player),
      contested && tournaments(player),
      h("h2.unseen", {}, "Games"),
      h(
        "ul.games",
        {},
        model.games.map((game, place) => gameCard(player, game, place)),
      ),
      !contested && tournaments(player),
    ),
    h("aside", {}, tonight(player), panel("Here now", people(model.lobby.people), chat(player))),
  );
}

/** @param {string[]} names */
export const people = (names) =>
  h(
    "ul.people",
    {},
    names.map((name) => h("li", { key: name }, avatar(name), named(name))),
  );

/** @param {Player["model"]} model */
export const hostPause = ({ hostPaused }) =>
  hostPaused && h("p.pause-note", {}, icon("pause"), "The host has paused all games.");

/** @param {Player} player @param {Wire.GameInfo} game @param {number} place */
function gameCard(player, game, place) {
  const { actions } = player;
  const { title, house_bots: bots } = game;
  const alone = bots ? `Play ${bots > 1 ? "bots" : "a bot"}` : "Play solo";
  const about = (/** @type {string} */ label) => ({ "aria-label": `${label}: ${title}` });
  return h(
    "li.game",
    { key: game.name, vars: { place } },
    h("div.cover", { "aria-hidden": true }, player.later?.cover(game)),
    h(
      "div.about",
      {},
      h("h3", {}, title),
      h("small", {}, seatRange(game)),
      h("p", {}, game.summary),
    ),
    h(
      "div.ways",
      {},
      mainButton(alone, () => actions.playAlone(game), about(alone)),
      game.max_seats > 1 &&
        button("Quick match", () => actions.quickMatch(game), about("Quick match")),
      iconButton("sliders", `Rules and options: ${title}`, () =>
        player.open((s) => s.newRoom(player, game)),
      ),
    ),
  );
}

/** @param {Player} player */
function tables(player) {
  const { model, actions } = player;
  const table = (/** @type {Wire.RoomSummary} */ room) => {
    const join = room.free_seats || room.bots ? "Join" : "Queue";
    const variant = room.variant && ` · ${variantInWords(room.variant)}`;
    return h(
      "li",
      { key: room.room },
      h(
        "div",
        {},
        h("b", {}, model.title(room.game), " ", h("span.code", {}, room.room)),
        h("span", {}, listed(room.players)),
        h("small", {}, vacancy(room), variant),
      ),
      iconButton("eye", `Watch ${room.room}`, () => actions.watch(room.room)),
      room.tournament === null &&
        mainButton(join, () => actions.join(room.room), { "aria-label": `${join} ${room.room}` }),
    );
  };
  const code = {
    name: "code",
    placeholder: "Code",
    "aria-label": "Room code",
    required: true,
  };
  const { rooms } = model.lobby;
  return panel(
    "Tables",
    h("ul.rows", {}, rooms.map(table)),
    h(
      "div.row",
      {},
      form(
        "inline",
        (values) => actions.join(values.code),
        h("input", { ...code, autocapitalize: "characters", autocomplete: "off" }),
        h("button.button", {}, "Go"),
      ),
      button("New room", () => player.open((s) => s.newRoom(player, model.games[0]))),
    ),
  );
}

/** @param {Player} player */
function tournaments(player) {
  const { model } = player;
  const line = (/** @type {Wire.TournamentSummary} */ each) => {
    const title = `${model.title(each.game)} · ${FORMATS[each.format]}`;
    const open = () => player.showTournament(each.tournament);
    return h(
      "li",
      { key: each.tournament },
      h("div", {}, h("b", {}, title), h("small", {}, progress(each))),
      (each.phase === "entering" ? mainButton : button)("Open", open, {
        "aria-label": `Open ${title}`,
      }),
    );
  };
  const organise = () => player.open((sheets) => sheets.newTournament(player));
  return panel(
    "Tournaments",
    h("ul.rows", {}, model.lobby.tournaments.map(line)),
    h("div.row", {}, button([icon("trophy"), "Hold a tournament"], organise)),
  );
}

/** @param {Player} player */
function tonight(player) {
  const { model, actions } = player;
  const { rows } = model.scoreboard;
  const shown = rows.filter((row, place) => place < LEADERS || row.name === model.name);
  const showAll = async () => {
    await actions.send("get_standings");
    player.open((sheets) => sheets.standingsSheet(player));
  };
  return panel(
    "Tonight",
    rows.length
      ? ranking(shown, model.name)
      : h("p.quiet", {}, "Beat another person for 2 points, or draw for 1."),
    h("div.row", {}, button("All standings", showAll)),
  );
}
