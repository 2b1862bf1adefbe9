// The big screen: one connection, which plays nothing. The server chooses what it features.

/** @import {News} from "./session/model.js" */
import { CARD_TABLE, STAGE, WORDS } from "./scenes/on_demand.js";
import { bigScreen } from "./screens/big_screen.js";
import { door, trouble, waiting } from "./screens/door.js";
import { Model } from "./session/model.js";
import { recall, remember } from "./session/saved.js";
import { keepAwake } from "./ui/awake.js";
import { fitStages } from "./ui/fit.js";
import { Shell } from "./ui/shell.js";
import { addStyles, SCENE_STYLES } from "./ui/styles.js";

const BOARDS = 6;
const BOARDS_BESIDE_A_TOURNAMENT = 4;

/** @param {number} boards @returns {Wire.Open} */
const opening = (boards) => ({ type: "open", screen: "big", boards });

export class Television {
  #model = new Model();
  #shell = new Shell(this);
  #password = recall("screen").password ?? recall("player").password;

  constructor() {
    document.documentElement.classList.add("television");
    this.#model.listeners.push((news) => this.#hear(news));
    // In this order, since later styles overrule earlier ones.
    const styles = Promise.all([
      addStyles(...SCENE_STYLES),
      ...[STAGE, WORDS, CARD_TABLE].map((part) => part.fetch()),
      addStyles("evening", "television", "television_stage"),
    ]);
    styles.then(keepAwake);
    styles.then(() => this.#signIn());
  }

  /** As a program, so that it is in no list of people. */
  #signIn(password = this.#password) {
    this.#password = password;
    const name = `Screen ${Math.random().toString(36).slice(2, 10)}`;
    const screens = { opened: opening(BOARDS) };
    this.#model.connect({ type: "hello", name, bot: true, password, screens });
  }

  view() {
    const model = this.#model;
    const who = { bot: true, password: this.#password };
    let screen = model.main?.kind === "big" ? bigScreen(model, model.main) : waiting();
    if (model.ended) screen = door(model, who, ({ password }) => this.#signIn(password));
    return { screen, trouble: trouble(model) };
  }

  drawn() {
    fitStages();
  }

  /** @param {News} news */
  #hear(news) {
    const { main, link } = this.#model;
    if (news.type === "welcome") remember("screen", { password: this.#password });
    if (news.type === "notice" && news.kind === "host") this.#shell.notify(news.text);
    if (news.type === "screen" && main?.kind === "big") {
      const boards = main.tournament ? BOARDS_BESIDE_A_TOURNAMENT : BOARDS;
      if (boards !== news.viewing.opened?.boards) link.request(opening(boards));
    }
    this.#shell.redraw();
  }
}
