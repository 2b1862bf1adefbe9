// Sending what the player has chosen: one of the server's offers, or a move.

/** @import {Model} from "./model.js" */
import { Refused } from "./link.js";

const MOST_QUEUED_MOVES = 8;
const TOO_LATE = "That came too late: the game has moved on.";

export class Actions {
  /** The last move chosen, unless it was refused. @type {{turn: string, action: unknown}?} */
  #move = null;
  /** The labels of a rapid game's moves that are still to be made. @type {string[]} */
  #queue = [];
  #model;

  /** @param {Model} model */
  constructor(model) {
    this.#model = model;
    model.listeners.push(({ type }) => {
      if (type !== "caught_up") return;
      const action = this.#chosen;
      this.#move = null;
      if (action !== undefined) this.move(action);
    });
  }

  /** @param {Wire.Offer} offer @param {object} [fields] These are added to its command. */
  async take({ command, then_ready }, fields) {
    if (command.type === "ready") await this.#getReady();
    else await this.#model.link.request({ ...command, ...fields });
    if (then_ready && !this.#model.room?.consent) await this.#getReady();
  }

  /** If that is on offer. The page adds entropy of its own to the deal. @returns {Promise<void>} */
  async #getReady(mayRetry = true) {
    const command = this.#model.room?.offers.find(({ name }) => name === "ready")?.command;
    if (command?.type !== "ready") return;
    const entropy = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))));
    await this.#model.link.request({ ...command, entropy }).catch((refusal) => {
      if (!mayRetry || refusal.code !== "stale_turn") throw refusal;
      // The room drew a new secret as we spoke, and its new offer has come by now.
      return this.#model.room?.consent ? undefined : this.#getReady(false);
    });
  }

  /** The move chosen for the turn that is on show, if there is one. */
  get #chosen() {
    const stands = this.#mayMove && this.#model.position?.turn === this.#move?.turn;
    return stands ? this.#move?.action : undefined;
  }

  /** Even with nothing in `legal`, since a scene may offer optional and open moves. */
  get #mayMove() {
    const { room, position } = this.#model;
    return room?.playing && !position?.state.result;
  }

  /** The move that is sent when the connection is back. It can be changed until then. */
  get waitingMove() {
    return this.#model.reconnecting ? this.#chosen : undefined;
  }

  /** Tells whether the server has accepted it. @param {unknown} action */
  async move(action) {
    const { position, reconnecting, link } = this.#model;
    if (!position || !this.#mayMove || (this.#chosen !== undefined && !reconnecting)) return false;
    this.#move = { turn: position.turn, action };
    if (reconnecting) return false;
    const { match, turn } = position.state;
    return link.request({ type: "act", match, turn, action }).then(
      () => true,
      (refusal) => {
        if (refusal.code === "interrupted") return false; // It is sent again, unless it has arrived.
        this.#move = null;
        throw refusal.code === "stale_turn" ? new Refused(refusal.code, TOO_LATE) : refusal;
      },
    );
  }

  /** In a rapid game, moves may come faster than answers, so they wait. @param {Wire.Choice} choice */
  async choose(choice) {
    const { position } = this.#model;
    if (!position?.scene.rapid) {
      if (choice.refusal) throw new Refused("illegal_action", choice.refusal);
      return this.move(choice.action);
    }
    if (this.#queue.length === MOST_QUEUED_MOVES) return;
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
}
