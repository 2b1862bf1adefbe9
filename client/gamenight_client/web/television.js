// The big screen: it plays nothing, and follows whatever is going on.

/** @import {News} from "./session/model.js" */
import { bigScreen } from "./screens/big_screen.js";
import { door, trouble, waiting } from "./screens/door.js";
import { AutoWatch, screenHello } from "./session/auto_watch.js";
import { Model } from "./session/model.js";
import { recall, remember } from "./session/saved.js";
import { Shell } from "./ui/shell.js";
import { addStyles } from "./ui/styles.js";

const TICK_MS = 500;
const CHAMPION_MS = 60000;

export class Television {
  #model = new Model();
  #shell = new Shell(
    () => this.#screen(),
    () => trouble(this.#model),
  );
  #watch = new AutoWatch(() => this.#shell.redraw());
  #password = recall("screen").password ?? recall("player").password;
  /** The tournament on show, and when it was last seen to be open. */
  #featured = { id: -1, at: 0 };

  constructor() {
    const { link, listeners } = this.#model;
    document.documentElement.classList.add("television");
    listeners.push((news) => this.#hear(news));
    link.follow({ type: "list", follow: true });
    link.follow({ type: "get_scoreboard", follow: true });
    addStyles("room", "table", "grids", "hands", "evening", "television").then(() =>
      this.#signIn(),
    );
    setInterval(() => this.#lookAround(), TICK_MS);
  }

  #signIn(password = this.#password) {
    this.#password = password;
    this.#model.connect(screenHello(password));
  }

  get #tournament() {
    const { id, at } = this.#featured;
    const shown = this.#model.tournaments.get(id);
    return shown && !shown.cancelled && Date.now() < at + CHAMPION_MS ? shown : undefined;
  }

  #screen() {
    const model = this.#model;
    const who = { bot: true, password: this.#password };
    if (model.ended) return door(model, who, ({ password }) => this.#signIn(password));
    return model.welcome ? bigScreen(model, this.#watch.boards, this.#tournament) : waiting();
  }

  /** @param {News} news */
  #hear(news) {
    if (news.type === "welcome") remember("screen", { password: this.#password });
    if (news.type === "announcement") this.#shell.notify(news.text);
    if (news.type === "podium") this.#featured.at = 0;
    this.#lookAround();
  }

  #lookAround() {
    const { lobby, link, reconnecting, ended } = this.#model;
    this.#shell.redraw();
    if (reconnecting || ended) return;
    const inPhase = (/** @type {string} */ phase) =>
      lobby.tournaments.find((t) => t.phase === phase);
    const id = (inPhase("playing") ?? inPhase("entering"))?.tournament;
    if (id !== undefined) {
      if (id !== this.#featured.id)
        link.follow({ type: "get_tournament", tournament: id, follow: true });
      this.#featured = { id, at: Date.now() };
    }
    const paired = this.#tournament?.rounds.at(-1)?.map((pairing) => pairing.room ?? "") ?? [];
    const playing = lobby.rooms.filter((room) => room.phase === "playing").map((room) => room.room);
    this.#watch.lookAround(playing, paired, this.#password);
  }
}
