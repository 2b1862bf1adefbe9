// The forms for a room and for a tournament. A game's options come from its JSON Schema.

/** @import {Player} from "../player.js" */
import { FORMATS, labelled } from "../session/sentences.js";
import { h } from "../ui/dom.js";
import { field, form } from "../ui/parts.js";
import { rules } from "./lobby_sheets.js";

const MOST_CHOICES = 20;
const LEVELS = ["easy", "normal", "hard"];
const OPTION = "option ";

/** @typedef {[value: unknown, label: string]} Offer */

/** For a new room, or in a room for its next game. @param {Player} player @param {Wire.GameInfo} game */
export function newRoom(player, game) {
  const { model, actions, shell } = player;
  const { room } = model;
  const seats = offers(range(game.min_seats, game.max_seats));
  const levels = room?.seats.flatMap((seat) => seat.level ?? []) ?? [];
  const bots = Math.min(levels.length, game.max_seats - 1);
  const submit = async (/** @type {Record<string, string>} */ values) => {
    const settings = read(game, values);
    await (room ? actions.send("change_game", settings) : actions.create(settings));
    shell.close();
  };
  const body = form(
    "settings",
    submit,
    gameField(model.games, game, (next) => shell.open(() => newRoom(player, next))),
    optionFields(game, room?.game === game.name ? room.options : {}),
    seats.length > 1 && select("Seats", "seats", [[null, "Any"], ...seats], null, game),
    game.max_seats > 1 && [
      select("Bots", "bots", offers(range(0, game.max_seats - 1)), bots, game),
      !game.random_bots && select("Bots' level", "level", offers(LEVELS), levels[0] ?? "normal"),
      timerField(room?.turn_seconds),
    ],
    !room &&
      select(
        "Who can find it",
        "unlisted",
        [
          [false, "Everyone"],
          [true, "By code only"],
        ],
        false,
      ),
    h("button.button.main.big", {}, room ? "Change the game" : "Open the room"),
  );
  return {
    title: room ? "Change the game" : "A new room",
    body: [body, h("h3", {}, "How to play"), rules(game)],
  };
}

/** @param {Player} player @param {Wire.GameInfo} [chosen] */
export function newTournament(player, chosen, format = "knockout") {
  const { model, actions, shell } = player;
  const games = model.games.filter((each) => each.min_seats <= 2 && each.max_seats >= 2);
  const game = chosen ?? games[0];
  const submit = async (/** @type {Record<string, string>} */ { enter, ...values }) =>
    player.showTournament(await actions.createTournament(read(game, values), enter === "true"));
  /** @param {Wire.GameInfo} next @param {string} shape */
  const redo = (next, shape) => shell.open(() => newTournament(player, next, shape));
  const body = form(
    "settings",
    submit,
    gameField(games, game, (next) => redo(next, format)),
    select("Format", "format", Object.entries(FORMATS), format, null, (next) => redo(game, next)),
    format === "swiss" &&
      select("Rounds", "rounds", [[null, "Enough"], ...offers(range(1, 20))], null),
    select("Best of", "best_of", offers([1, 2, 3, 5, 7]), 1),
    optionFields(game, {}),
    timerField(),
    select(
      "Your part",
      "enter",
      [
        [true, "I play too"],
        [false, "I only organise"],
      ],
      true,
    ),
    h("button.button.main.big", {}, "Open for entries"),
  );
  return { title: "A new tournament", body };
}

/**
 * @param {Wire.GameInfo[]} games @param {Wire.GameInfo} game
 * @param {(game: Wire.GameInfo) => void} change
 */
function gameField(games, game, change) {
  /** @type {Offer[]} */
  const titles = games.map((each) => [each.name, each.title]);
  return select("Game", "game", titles, game.name, null, (name) =>
    change(games.find((each) => each.name === name) ?? game),
  );
}

function timerField(seconds = 60) {
  const lengths = [...new Set([15, 30, 60, 120, 300, seconds, 0])];
  /** @type {Offer[]} */
  const choices = lengths.map((each) => [each, each ? `${each} seconds` : "No timer"]);
  return select("Time for a turn", "turn_seconds", choices, seconds);
}

/** @param {Wire.GameInfo} game @param {Record<string, unknown>} current */
function optionFields(game, current) {
  return Object.entries(game.options.properties ?? {}).map(([name, option]) => {
    const value = name in current ? current[name] : option.default;
    const values = valuesOf(option);
    const typed = typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
    const numeric = (option.anyOf ?? [option]).some((branch) => branch.type === "integer");
    const props = { name: OPTION + name, value: typed, type: numeric ? "number" : "text" };
    const input = values
      ? select(labelled(name), OPTION + name, offers(values), value)
      : field(labelled(name), props);
    const help = option.description && h("small", {}, option.description);
    return h("div.option", { key: `${game.name} ${name}` }, input, help);
  });
}

/** All that an option may be, if that is a short list. @param {Wire.Schema} option @returns {unknown[] | undefined} */
function valuesOf({ type, enum: listed, anyOf, minimum = -Infinity, maximum = Infinity }) {
  if (anyOf) return anyOf.every(valuesOf) ? anyOf.flatMap((each) => valuesOf(each)) : undefined;
  if (type === "integer" && maximum - minimum < MOST_CHOICES) return range(minimum, maximum);
  return listed ?? { boolean: [false, true], null: [null] }[type ?? ""];
}

/** Whether a value is allowed, the server says. @param {Wire.GameInfo} game @param {Record<string, string>} values */
function read(game, values) {
  /** @type {Record<string, unknown>} */
  const options = {};
  const settings = { game: game.name, options };
  for (const [name, text] of Object.entries(values)) {
    const option = name.startsWith(OPTION) && game.options.properties?.[name.slice(OPTION.length)];
    if (option) options[name.slice(OPTION.length)] = readOption(option, text);
    else Object.assign(settings, { [name]: JSON.parse(text) });
  }
  return settings;
}

/** @param {Wire.Schema} option @param {string} text */
function readOption(option, text) {
  const kinds = (option.anyOf ?? [option]).map((branch) => branch.type);
  if (!text.trim() && kinds.includes("null")) return null;
  if (kinds.includes("string") && !valuesOf(option)) return text;
  if (!text.trim()) return option.default;
  try {
    return JSON.parse(text);
  } catch {
    return Number.isFinite(Number(text)) ? Number(text) : text;
  }
}

/**
 * @param {string} label @param {string} name @param {Offer[]} choices @param {unknown} chosen
 * @param {Wire.GameInfo?} [game] With another game, it starts afresh.
 * @param {(value: string) => void} [change]
 */
function select(label, name, choices, chosen, game, change) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    change?.(JSON.parse(target.value));
  const options = choices.map(([value, text]) =>
    h("option", { value: JSON.stringify(value), selected: value === chosen }, text),
  );
  const key = `${name} ${game?.name}`;
  return h("label.field", { key }, h("span", {}, label), h("select", { name, onchange }, options));
}

/** @param {unknown[]} values @returns {Offer[]} */
const offers = (values) =>
  values.map((value) => {
    const word = typeof value === "boolean" ? (value ? "yes" : "no") : (value ?? "none");
    return [value, labelled(String(word))];
  });

/** @param {number} first @param {number} last */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
