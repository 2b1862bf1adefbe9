// What the server is showing this guest. Only the model writes it.

/** @import {Event, Refused} from "./link.js" */
import { addAllowance, startClock } from "./clocks.js";
import { Link } from "./link.js";
import { Position } from "./position.js";

const MOST_LINES = 200;

/** @typedef {Event | {type: "moved"} | {type: "narrated", text: string}} News */

export class Model {
  link = new Link((event) => this.#note(event));
  /** @type {((news: News) => void)[]} */
  listeners = [];
  /** @type {Wire.Welcome?} */
  welcome = null;
  reconnecting = false;
  /** Why the server will not have us, until we try again. @type {Refused?} */
  ended = null;
  /** @type {Wire.MainScreen?} */
  main = null;
  /** @type {Wire.Sheet?} */
  sheet = null;
  /** By match. A big screen has several. @type {Map<number, Position>} */
  positions = new Map();
  /** What has been said in this room, or else in the lobby. @type {Wire.Notice[]} */
  chat = [];
  /** The moves and the news here, oldest first. @type {{text: string}[]} */
  log = [];
  latestNews = "";
  /** The room's code, or nothing in the lobby. */
  place = "";
  /** By game and variant. @type {Map<string, number>} */
  #best = new Map();

  get name() {
    return this.welcome?.name ?? "";
  }

  /** @param {string | undefined} name */
  game(name) {
    return this.welcome?.games.find((game) => game.name === name);
  }

  get room() {
    return this.main?.kind === "room" ? this.main : null;
  }

  /** A new match's screen comes just ahead of its state, so the last table stays until then. */
  get position() {
    return this.room && this.room.match !== null ? [...this.positions.values()].at(-1) : undefined;
  }

  get banner() {
    return this.room?.banner ?? this.position?.state.banner;
  }

  /** Counting the running match. Undefined in a game that keeps none. */
  get bestScore() {
    if (!this.room || this.position?.scene.score === undefined) return undefined;
    return this.#best.get(`${this.room.game} ${this.room.variant}`);
  }

  /** @param {Wire.Hello} hello */
  connect(hello) {
    this.ended = null;
    this.link.open(hello);
  }

  /** @param {Event} event */
  #note(event) {
    switch (event.type) {
      case "welcome":
        if (event.token !== this.welcome?.token) this.#best.clear();
        this.welcome = event;
        for (const best of event.best_scores) this.#noteScore(best, best.score);
        break;
      case "caught_up":
      case "dropped":
      case "ended":
        this.reconnecting = event.type === "dropped";
        this.ended = event.type === "ended" ? event.why : null;
        if (this.reconnecting) addAllowance(this.banner);
        break;
      case "screen":
        this.#noteScreens(event);
        break;
      case "state":
        this.#noteState(event);
        break;
      case "notice":
        if (event.kind === "chat") {
          if (event.number <= (this.chat.at(-1)?.number ?? 0)) return; // It came with the screen.
          this.chat = [...this.chat, event].slice(-MOST_LINES);
        } else if (event.kind !== "turn") this.#record(event.text);
        if (event.kind === "news") this.latestNews = event.text;
        break;
    }
    this.#tell(event);
  }

  /** @param {Wire.Screens} changes */
  #noteScreens({ main, sheet, chat, viewing: { room = "" } }) {
    this.main = updated(this.main, main);
    this.sheet = sheet && updated(this.sheet, sheet);
    this.chat = chat ?? this.chat;
    startClock(this.main?.alert);
    startClock(this.room?.banner);
    if (room === this.place) return;
    Object.assign(this, { place: room, log: [], latestNews: "", positions: new Map() });
    this.#tell({ type: "moved" });
  }

  /** @param {Wire.State} state */
  #noteState(state) {
    const before = this.positions.get(state.match);
    const shown = this.main?.kind === "big" ? this.main.boards.map((board) => board.match) : [];
    this.positions = new Map([...this.positions].filter(([match]) => shown.includes(match)));
    this.positions.set(state.match, new Position(state, before));
    startClock(state.banner);
    if (!this.room) return;
    const { score, news = [], headline = "", summary = [] } = state.scene;
    if (score !== undefined) this.#noteScore(this.room, score);
    if (!before) this.latestNews = "";
    // A scene repeats its earlier news, and each number is told once.
    const told = new Set(before?.scene.news?.map((each) => each.number));
    for (const { text, minor } of news.filter((each) => !told.has(each.number))) {
      this.#narrate(text, minor);
      if (!minor) this.latestNews = text;
    }
    if (state.result && !before?.state.result) {
      for (const text of [headline, ...summary]) this.#narrate(text);
      if (state.seat !== null) this.#narrate(state.banner.title, true);
    }
  }

  /** @param {{game: string, variant: string}} where @param {number} score */
  #noteScore({ game, variant }, score) {
    const key = `${game} ${variant}`;
    this.#best.set(key, Math.max(score, this.#best.get(key) ?? 0));
  }

  /** @param {string} text @param {boolean} [minor] Whether the picture already shows it. */
  #narrate(text, minor) {
    if (!minor) this.#record(text);
    this.#tell({ type: "narrated", text });
  }

  /** @param {string} text */
  #record(text) {
    this.log = [...this.log, { text }].slice(-MOST_LINES);
  }

  /** @param {News} news */
  #tell(news) {
    for (const listener of this.listeners) listener(news);
  }
}

/** With a `kind`, the changes are a whole new screen. @template T @param {T} screen @param {object} changes */
const updated = (screen, changes) =>
  /** @type {T} */ ("kind" in changes ? changes : { ...screen, ...changes });
