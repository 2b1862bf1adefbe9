// The events so far, folded into the present. Only the model writes it, and decides what is new.

/** @import {Event, Refused} from "./link.js" */
import { Link } from "./link.js";
import { Position } from "./position.js";
import { leaving, roomChanges } from "./sentences.js";

const MOST_LINES = 200;

/**
 * @typedef {{id: number, text: string, name?: string}} Line Chat if it has a name.
 * @typedef {Event
 *   | {type: "told" | "notice", text: string}
 *   | {type: "entered" | "turn" | "result"}
 *   | {type: "departed", from: Wire.Room}} News
 */

export class Model {
  link = new Link((event) => this.#note(event));
  /** @type {((news: News) => void)[]} */
  listeners = [];
  /** @type {Wire.Welcome?} */
  welcome = null;
  reconnecting = false;
  /** Why the server will not have us, until we try again. @type {Refused?} */
  ended = null;
  hostPaused = false;
  /** @type {Wire.Rooms} */
  lobby = { type: "rooms", rooms: [], people: [], tournaments: [] };
  /** @type {Wire.Scoreboard} */
  scoreboard = { type: "scoreboard", rows: [], podium: [], more: false };
  /** @type {Wire.Standings?} */
  standings = null;
  /** @type {Map<number, Wire.Tournament>} */
  tournaments = new Map();
  /** The old round that was last asked for, from 1. It stays when an update leaves it out. */
  wantedRound = 0;
  /** @type {Wire.ReclaimCode?} */
  reclaim = null;
  /** @type {Wire.Room?} */
  room = null;
  /** @type {Position?} */
  position = null;
  /** What has been said and done here: in this room, or else in the lobby. @type {Line[]} */
  lines = [];
  latestNews = "";
  stateCameAt = -Infinity;
  resultCameAt = -Infinity;
  #roomCameAt = 0;
  #stale = false;
  #lastLine = 0;
  /** @type {Map<string, number>} */
  #best = new Map();

  get name() {
    return this.welcome?.name ?? "";
  }

  get games() {
    return this.welcome?.games ?? [];
  }

  /** @param {string | undefined} name */
  game(name) {
    return this.games.find((game) => game.name === name);
  }

  /** A game that the host has since taken out still has a name. @param {string} name */
  title(name) {
    return this.game(name)?.title ?? name;
  }

  /** The player's place in the next match. A house bot may have the same name. */
  get seat() {
    return this.room?.seats.find((seat) => seat.name === this.name && !seat.level);
  }

  /** From 1, and 0 for someone who is not in it. */
  get placeInQueue() {
    return (this.room?.queue.findIndex((seat) => seat.name === this.name) ?? -1) + 1;
  }

  get ownsRoom() {
    return this.room?.owner === this.name && this.room.tournament === null;
  }

  /** A room's news comes just ahead of the state, at both ends of a match. */
  get inMatch() {
    return this.room?.phase === "playing" || this.position?.state.result === null;
  }

  /** Whether the player has a seat in a running match, and has not withdrawn. */
  get playing() {
    const state = this.position?.state;
    if (!state || state.seat === null || state.result) return false;
    return state.withdrawn.every((each) => each.seat !== state.seat);
  }

  get mayGetReady() {
    return this.seat?.ready === false && !this.inMatch;
  }

  /** Of a pause, of the turn, or else of the wait for the next match. */
  get secondsLeft() {
    const { room, position } = this;
    if (!room || this.reconnecting) return null;
    const running = position && !position.state.result && !room.paused;
    const waiting =
      room.pause_seconds_left ?? room.gathering_seconds_left ?? room.ready_seconds_left;
    const seconds = running ? position.state.seconds_left : waiting;
    const since = running ? this.stateCameAt : this.#roomCameAt;
    return seconds === null ? null : Math.max(0, seconds - (Date.now() - since) / 1000);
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

  disconnect() {
    this.link.close();
    this.room = this.position = null;
  }

  /** @param {Event} event */
  #note(event) {
    switch (event.type) {
      case "welcome":
        if (event.token !== this.welcome?.token) {
          this.#best.clear();
          this.tournaments.clear();
        }
        this.welcome = event;
        this.hostPaused = event.paused;
        this.#stale = true;
        for (const best of event.best_scores) this.#noteScore(best, best.score);
        if (event.room === null) this.#depart("lost");
        break;
      case "caught_up":
        this.reconnecting = false;
        if (this.#stale) this.position = null;
        break;
      case "dropped":
        this.reconnecting = true;
        break;
      case "ended":
        this.ended = event.why;
        this.reconnecting = false;
        break;
      case "room":
        this.#noteRoom(event);
        break;
      case "state":
        if (event.scene && this.room) this.#noteState(this.room, event);
        break;
      case "left":
        if (event.by_host) return; // The close that follows gives the reason.
        this.#depart(event.reason);
        break;
      case "rooms":
        this.lobby = event;
        break;
      case "scoreboard":
        this.scoreboard = event;
        break;
      case "standings":
        this.standings = event;
        break;
      case "tournament": {
        const index = this.wantedRound - 1;
        const known = this.tournaments.get(event.tournament)?.rounds[index];
        if (known && event.rounds[index]?.length === 0) event.rounds[index] = known;
        this.tournaments.set(event.tournament, event);
        break;
      }
      case "reclaim_code":
        this.reclaim = event;
        break;
      case "chat":
        if (event.room !== (this.room?.room ?? null)) return;
        this.#write(event.text, event.name);
        break;
      case "announcement":
        this.hostPaused = event.paused ?? this.hostPaused;
        this.#write(`From the host: ${event.text}`);
        break;
    }
    this.#tell(event);
  }

  /** @param {Wire.Room} room */
  #noteRoom(room) {
    const before = this.room;
    this.room = room;
    this.#roomCameAt = Date.now();
    if (before?.room !== room.room) this.lines = [];
    if (before?.room !== room.room || before.game !== room.game) {
      this.position = null;
      this.#tell({ type: "entered" });
    } else for (const text of roomChanges(before, room)) this.#narrate({ text });
  }

  /** @param {Wire.Room} room @param {Wire.State} state */
  #noteState(room, state) {
    const last = this.position?.state.match === state.match ? this.position : null;
    const ended = last?.state.result;
    this.#stale = false;
    // A result is sent again on reconnecting. Anything else is from a server that was restored.
    if (ended && JSON.stringify(ended) === JSON.stringify(state.result)) return;
    const before = ended ? null : last;
    const position = new Position(state, before);
    this.position = position;
    this.stateCameAt = Date.now();
    if (!before) this.latestNews = "";
    if (position.scene.score !== undefined) this.#noteScore(room, position.scene.score);
    for (const news of position.newsSince(before)) {
      this.#narrate(news);
      if (!news.minor) this.latestNews = news.text;
    }
    if (state.result) {
      this.resultCameAt = Date.now();
      for (const text of [position.headline(), ...position.summary()]) this.#narrate({ text });
      this.#tell({ type: "result" });
    } else if (state.legal.length) {
      const moved = before?.state.turn !== state.turn && !position.scene.rapid;
      if (moved || !before?.state.legal.length) this.#tell({ type: "turn" });
    }
  }

  /** @param {{game: string, variant: string}} where @param {number} score */
  #noteScore({ game, variant }, score) {
    const key = `${game} ${variant}`;
    this.#best.set(key, Math.max(score, this.#best.get(key) ?? 0));
  }

  /** @param {string} reason */
  #depart(reason) {
    const from = this.room;
    if (!from) return;
    this.room = this.position = null;
    this.lines = [];
    const expected = reason === "left" || from.tournament !== null;
    if (!expected) this.#tell({ type: "notice", text: leaving(from.room, reason) });
    this.#tell({ type: "departed", from });
  }

  /** @param {{text: string, minor?: boolean}} news */
  #narrate({ text, minor }) {
    if (!minor) this.#write(text);
    this.#tell({ type: "told", text });
  }

  /** @param {string} text @param {string} [name] */
  #write(text, name) {
    this.lines = [...this.lines.slice(1 - MOST_LINES), { id: ++this.#lastLine, text, name }];
  }

  /** @param {News} news */
  #tell(news) {
    for (const listener of this.listeners) listener(news);
  }
}
