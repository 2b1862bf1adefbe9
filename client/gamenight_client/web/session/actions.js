// What a player can do, wherever that takes more than one command.

/** @import {Model} from "./model.js" */
import { Refused } from "./link.js";

const MOST_QUEUED_MOVES = 8;

/** @typedef {{game: string} & Record<string, unknown>} Settings The fields of `create`. */

export class Actions {
  /** The games whose rules have been accepted. @type {Set<string>} */
  #accepted = new Set();
  /** @type {string[]} */
  #queue = [];
  #moved = "";
  #travelling = false;
  #model;

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
    model.listeners.push((news) => {
      if (news.type === "state" && news.seat !== null) this.#accepted.add(model.room?.game ?? "");
      if (news.type === "caught_up") this.#moved = "";
    });
  }

  /** @param {string} type @param {Record<string, unknown>} [fields] */
  send(type, fields) {
    return this.#model.link.request({ type, ...fields });
  }

  /** Sit down, or else wait for a seat. A running match comes first. @param {string} code */
  async join(code) {
    const { room, playing } = this.#model;
    const wanted = code.normalize("NFKC").replace(/[\s#]/g, "").toUpperCase();
    if (room?.room === wanted && (this.#model.seat || playing)) return;
    if (room && (playing || (room.tournament !== null && this.#model.seat))) {
      throw new Refused("busy", `Finish here first, and then join room ${wanted}.`);
    }
    if (room && room.room !== wanted) await this.send("leave");
    await this.#travel("queue", { room: wanted }).catch((refusal) => {
      if (refusal.code !== "not_allowed") throw refusal;
      return this.watch(wanted); // a tournament's table
    });
  }

  /** @param {string} code */
  async watch(code) {
    const { room } = this.#model;
    if (room?.room === code) return;
    if (room?.tournament === null) await this.send("leave");
    await this.#travel("watch", { room: code });
  }

  /** @param {Wire.GameInfo} game */
  playAlone({ name, house_bots }) {
    return this.#travel("create", { game: name, bots: house_bots, unlisted: true }, true);
  }

  /** @param {Wire.GameInfo} game */
  quickMatch({ name }) {
    return this.#travel("quick_match", { game: name, gather: true }, true);
  }

  /** @param {Settings} settings */
  create(settings) {
    return this.#travel("create", settings);
  }

  /** Whether this room's rules have yet to be accepted. */
  get needsConsent() {
    const game = this.#model.game(this.#model.room?.game);
    return Boolean(game?.needs_consent && !this.#accepted.has(game.name));
  }

  /** Accept the rules, or ask for a rematch, adding entropy of our own to the deal. */
  async getReady() {
    const { room, mayGetReady } = this.#model;
    if (!room || !mayGetReady) return;
    this.#accepted.add(room.game);
    const entropy = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))));
    await this.send("ready", { commitment: room.commitment, entropy }).catch((refusal) => {
      if (this.#model.room?.commitment === room.commitment && !this.#model.inMatch) throw refusal;
      // The room drew a new secret as we spoke, or a second tap crossed with the start.
      return this.#model.room?.game === room.game ? this.getReady() : undefined;
    });
  }

  /** Whether the state asks for a move that has not been sent yet. */
  get myTurn() {
    const state = this.#model.position?.state;
    return Boolean(state?.legal.length && this.#moved !== `${state.match} ${state.turn}`);
  }

  /** @param {unknown} action */
  async move(action) {
    const state = this.#model.position?.state;
    if (!state || !this.myTurn) return;
    this.#moved = `${state.match} ${state.turn}`;
    await this.send("act", { match: state.match, turn: state.turn, action }).catch((refusal) => {
      this.#moved = "";
      throw refusal;
    });
  }

  /** In a rapid game, moves may come faster than answers, so they wait. @param {Scene.Choice} choice */
  async choose(choice) {
    const { position, reconnecting } = this.#model;
    if (!position?.scene.rapid) {
      if (choice.refusal) throw new Refused("illegal_action", choice.refusal);
      return this.move(choice.action);
    }
    if (reconnecting || this.#queue.length === MOST_QUEUED_MOVES) return;
    if (this.#queue.push(choice.label) > 1) return;
    try {
      for (; this.#queue.length; this.#queue.shift()) {
        const now = this.#model.position?.choices.find((each) => each.label === this.#queue[0]);
        if (now && !now.refusal) await this.move(now.action);
      }
    } finally {
      this.#queue = [];
    }
  }

  resign() {
    return this.send("resign", { match: this.#model.position?.state.match });
  }

  async restart() {
    await this.resign();
    await this.getReady();
  }

  togglePause() {
    return this.send(this.#model.room?.paused ? "resume" : "pause");
  }

  /** Organise one. Returns its id. @param {Settings} settings @param {boolean} enter */
  async createTournament(settings, enter) {
    await this.send("create_tournament", settings);
    const own = [...this.#model.tournaments.values()].filter(
      (t) => t.organiser === this.#model.name,
    );
    const tournament = Math.max(...own.map((each) => each.tournament));
    if (enter) await this.send("enter_tournament", { tournament });
    return tournament;
  }

  /**
   * Go to a room, unless already on the way to one.
   * @param {string} type @param {Record<string, unknown>} fields
   */
  async #travel(type, fields, ready = false) {
    if (this.#travelling) return;
    this.#travelling = true;
    await this.send(type, fields).finally(() => {
      this.#travelling = false;
    });
    if (ready && !this.needsConsent) await this.getReady();
  }
}
