// One connection, over the JSON subprotocol that docs/protocol.md describes.

import { WebSocket } from "k6/experimental/websockets";
import { password, url } from "./settings.js";

export const PATIENCE_MS = 10_000;
const PASSWORD_ADVICE = "Set GAMENIGHT_PASSWORD to the server's password.";
const headers = { "Sec-WebSocket-Protocol": "gamenight.v1.json" };

/**
 * The messages and fields that are of use here.
 * @typedef {{ name: string, min_seats: number }} Game
 * @typedef {{ type: "state", match: number, turn: number, legal: unknown[],
 *   result: { aborted?: string } | null }} State
 * @typedef {{ type: "error", id?: number, code: string, message: string }} Refusal
 * @typedef {State | Refusal | { type: "ok", id: number } | { type: "welcome", games: Game[] }
 *   | { type: "room", room: string } | { type: "left", reason: string }} Message
 */

export class Client {
  /** @type {Game[]} */
  games = [];
  room = "";
  /** @type {(state: State) => void} */
  onState = () => {};
  /** @type {(refusal: Refusal) => void} Of a command that was sent with `post`. */
  onRefusal = () => {};
  /** @type {(problem: Error) => void} The connection or the room is lost. */
  onLoss = () => {};
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {((problem?: Error) => void) | null} */
  #settle = null;

  async connect() {
    const socket = new WebSocket(url, null, { headers });
    socket.onopen = () => {
      this.#socket = socket;
      this.#settle?.();
    };
    socket.onmessage = (event) => this.#hear(JSON.parse(String(event?.data)));
    socket.onerror = (event) => this.#lose(`The connection to ${url} failed: ${event?.error}`);
    socket.onclose = () => this.#lose(`The connection to ${url} was closed.`);
    await this.#answer();
    const name = `k6-${Math.random().toString(36).slice(2, 14)}`;
    await this.request({ type: "hello", name, password, bot: true });
  }

  /** @param {object} command */
  post(command) {
    this.#socket?.send(JSON.stringify(command));
  }

  /**
   * Send a command, and wait until it has been carried out. One at a time.
   * @param {object} command
   */
  async request(command) {
    if (!this.#socket) throw new Error(`The connection to ${url} is closed.`);
    this.post({ ...command, id: 1 });
    await this.#answer();
  }

  async close() {
    this.onState = this.onRefusal = this.onLoss = () => {};
    try {
      if (this.#socket && this.room) await this.request({ type: "leave" });
    } finally {
      this.#socket?.close();
    }
  }

  /** @returns {Promise<void>} */
  #answer() {
    return new Promise((resolve, reject) => {
      const late = () => this.#settle?.(new Error(`The server at ${url} does not answer.`));
      const timer = setTimeout(late, PATIENCE_MS);
      this.#settle = (problem) => {
        clearTimeout(timer);
        this.#settle = null;
        problem ? reject(problem) : resolve();
      };
    });
  }

  /** @param {Message} message */
  #hear(message) {
    switch (message.type) {
      case "state":
        this.onState(message);
        break;
      case "welcome":
        this.games = message.games;
        break;
      case "room":
        this.room = message.room;
        break;
      case "left":
        this.room = "";
        this.onLoss(new Error(`A client lost its room: ${message.reason}.`));
        break;
      case "ok":
        this.#settle?.();
        break;
      case "error":
        if (!message.id) this.onRefusal(message);
        else
          this.#settle?.(
            new Error(message.code === "bad_password" ? PASSWORD_ADVICE : message.message),
          );
    }
  }

  /** @param {string} why */
  #lose(why) {
    this.#socket = null;
    (this.#settle ?? this.onLoss)(new Error(why));
  }
}
