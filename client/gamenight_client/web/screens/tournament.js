// One tournament: entering it, running it, and how it stands.

/** @import {Player} from "../player.js" */
import { FORMATS, progress, variantInWords } from "../session/sentences.js";
import { confetti } from "../ui/confetti.js";
import { h } from "../ui/dom.js";
import { avatar, button, iconButton, mainButton, named } from "../ui/parts.js";
import { bracket, pairings } from "./bracket.js";
import { podium, ranking } from "./ranking.js";
import { confirm } from "./room_menu.js";
import { addBot } from "./seats.js";

/** @param {Wire.Tournament} tournament */
export function describe(tournament) {
  const { standings, rounds, best_of, variant, cancelled, paused } = tournament;
  const stage = progress({ ...tournament, entrants: standings.length, round: rounds.length });
  const terms = [paused && "paused", best_of > 1 && `best of ${best_of}`, variantInWords(variant)];
  return [cancelled ? "Called off" : stage, ...terms].filter(Boolean).join(" · ");
}

/** @param {Player} player @param {number} id */
export function tournament(player, id) {
  const { model } = player;
  const shown = model.tournaments.get(id);
  if (!shown) return { title: "Tournament", body: h("p.quiet", {}, "Nothing is known of it yet.") };
  const { game, format, rounds, winners, standings } = shown;
  const body = [
    h("p.quiet", {}, describe(shown), " · organised by ", named(shown.organiser)),
    winners.length > 0 && podium(standings, format !== "knockout"),
    winners.includes(model.name) && confetti(),
    rounds.length ? results(player, shown) : entrants(player, shown),
    shown.phase !== "finished" && controls(player, shown),
  ];
  const wide = format === "knockout" && rounds.length > 0;
  return { title: `${model.title(game)} · ${FORMATS[format]}`, body, wide };
}

/** @param {Player} player @param {Wire.Tournament} tournament */
function entrants({ model, actions }, { tournament, standings, organiser, phase, game }) {
  const mayChange = organiser === model.name && phase === "entering";
  const line = (/** @type {Wire.Entrant} */ { name, level }) =>
    h(
      "li",
      { key: name },
      avatar(name, Boolean(level)),
      h("div", {}, h("b", {}, named(name)), level && h("small", {}, "House bot")),
      mayChange &&
        name !== model.name &&
        iconButton("close", `Remove ${name}`, () =>
          actions.send("remove_entrant", { tournament, name }),
        ),
    );
  const add = (/** @type {Wire.Level} */ level) =>
    actions.send("add_entrant", { tournament, level });
  return [
    h("ul.rows", {}, standings.map(line)),
    mayChange && addBot(model.game(game)?.random_bots ?? false, add),
  ];
}

/** @param {Player} player @param {Wire.Tournament} tournament */
function results({ model, actions }, tournament) {
  const viewer = {
    own: model.name,
    watch: model.playing ? undefined : actions.watch.bind(actions),
  };
  if (tournament.format === "knockout") return bracket(tournament, viewer);
  // The oldest rounds of a very large tournament come empty, unless they are asked for.
  const fetcher = (/** @type {number} */ round) =>
    button(`Show round ${round}`, () => {
      model.wantedRound = round;
      const command = { tournament: tournament.tournament, follow: true, round };
      return actions.send("get_tournament", command);
    });
  const rounds = tournament.rounds.map((round, n) =>
    h(
      "div",
      { key: n },
      h("h3", {}, `Round ${n + 1}`),
      round.length ? pairings(round, viewer) : fetcher(n + 1),
    ),
  );
  return [ranking(tournament.standings, model.name), ...rounds.reverse()];
}

/** @param {Player} player @param {Wire.Tournament} tournament */
function controls(player, { tournament, standings, organiser, phase, format, paused }) {
  const { model, actions } = player;
  const order = (/** @type {string} */ verb) => () =>
    actions.send(`${verb}_tournament`, { tournament });
  const entry = standings.find((each) => each.name === model.name && !each.level);
  const open = phase === "entering";
  const mayEnter = open ? !entry : entry?.out && format !== "knockout";
  const withdraw = () =>
    confirm(
      player,
      "Withdraw?",
      "You forfeit what you have yet to play.",
      "Withdraw",
      order("leave"),
    );
  const cancel = () =>
    confirm(
      player,
      "Call it off?",
      "It ends for everyone, with no winner.",
      "Call it off",
      order("cancel"),
    );
  return h(
    "div.choices",
    {},
    mayEnter && mainButton("Enter", order("enter")),
    organiser === model.name && open && mainButton("Start", order("start")),
    organiser === model.name &&
      !open &&
      button(paused ? "Resume" : "Pause", () =>
        actions.send(paused ? "resume" : "pause", { tournament }),
      ),
    entry && !entry.out && button("Withdraw", open ? order("leave") : withdraw),
    organiser === model.name && button("Call it off", cancel),
  );
}
