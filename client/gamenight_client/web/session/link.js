// A line to the server. It outlives dropped connections, and pairs answers with commands.

import { StuckDials } from "./stuck_dials.js";

const REVISION = 4;

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
const ANSWER_MS = 5000;
const QUIET_MS = 10000;
const WAKING_MS = 500;

const SAFE_TO_REPEAT = ["ready", "resign"];
const ALREADY_DONE = ["stale_turn", "not_playing", "not_allowed"];
/** @type {Record<number, [string, string]>} */
const FINAL_CLOSES = {
  1009: ["too_large", "That was more than the server takes at once."],
  4001: ["replaced", "You are now playing in another tab, or on another device."],
  4002: ["removed", "The host has removed you."],
};
/** Every ping tells the server whether the guest can see the page. @returns {Wire.Ping} */
const ping = () => ({ type: "ping", hidden: document.hidden });

/** Something could not be done. The message is a sentence for the player. */
export class Refused extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @typedef {Wire.Message | {type: "caught_up" | "dropped"} | {type: "ended", why: Refused}} Event
 * @typedef {{command: Wire.Command, again?: boolean, settle: (refusal?: Refused) => void}} Request
 */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Wire.Hello | null} */
  #hello = null;
  /** @type {Map<number, Request>} */
  #unanswered = new Map();
  /** Where the guest is, and the last notice that arrived. @type {Wire.Viewing} */
  #viewing = {};
  #welcomed = false;
  #lastId = 0;
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;
  #stuckDials = new StuckDials();
  #deliver;

  /** @param {(event: Event) => void} deliver */
  constructor(deliver) {
    this.#deliver = deliver;
    document.addEventListener("visibilitychange", () => this.#followVisibility());
    for (const name of ["online", "pageshow"])
      addEventListener(name, () => this.#followVisibility());
    for (const name of ["offline", "pagehide"]) addEventListener(name, () => this.#drop());
  }

  /** Connect, and stay connected. @param {Wire.Hello} hello */
  open(hello) {
    this.#hello = { ...hello };
    this.#viewing = hello.screens ?? { seen: this.#viewing.seen };
    this.#dial();
  }

  get awaitsAnswer() {
    return this.#welcomed && this.#unanswered.size > 0;
  }

  /** Settles once the command's effects have been delivered. @param {Wire.Command} command */
  request(command) {
    return /** @type {Promise<void>} */ (
      new Promise((resolve, reject) => {
        if (!this.#welcomed && !SAFE_TO_REPEAT.includes(command.type)) {
          throw new Refused("offline", "There is no connection just now. Try again in a moment.");
        }
        const settle = (/** @type {Refused=} */ why) => (why ? reject(why) : resolve());
        const id = this.#await({ command, settle, again: !this.#welcomed });
        if (this.#welcomed) this.#send(id, command);
      })
    );
  }

  /** While offline, it is enough not to ask for the sheet again. */
  closeSheet() {
    this.#viewing.opened = undefined;
    if (this.#welcomed) this.#ask({ type: "open" });
  }

  #dial() {
    this.#hangUp();
    const url = new URL(".", location.href.replace(/^http/, "ws"));
    const socket = new WebSocket(url, "gamenight.v1.json");
    this.#socket = socket;
    socket.onopen = () => {
      this.#stuckDials.noteOpened();
      this.#greet();
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      const final = FINAL_CLOSES[code];
      if (final) this.#end(new Refused(...final));
      else this.#drop();
    };
    this.#after(ANSWER_MS, () => {
      if (socket.readyState === WebSocket.CONNECTING) this.#stuckDials.noteStuck();
      this.#drop();
    });
  }

  #greet() {
    if (!this.#hello) return;
    this.#ask({ ...this.#hello, screens: this.#viewing }, (refusal) => {
      if (!refusal || refusal.code === "interrupted") return;
      if (refusal.code !== "bad_token" || !this.#hello?.token) return this.#end(refusal);
      this.#hello.token = undefined; // the server has forgotten us, so start afresh
      this.#greet();
    });
  }

  /** @param {Wire.Message} message */
  #receive(message) {
    this.#after(QUIET_MS, () => this.#ask(ping()));
    if (message.type === "welcome" && message.revision !== REVISION) {
      // The server has been replaced since this page was loaded, and has a page that suits it.
      const age = message.revision < REVISION ? "older" : "newer";
      this.#end(
        new Refused("version", `The server is now ${age} than this page. Reload the page.`),
      );
      return;
    }
    if (message.type === "welcome") this.#settleIn(message);
    if (message.type === "screen") {
      // The notices that go with a screen follow it, and may yet be lost.
      this.#viewing = { ...message.viewing, seen: this.#viewing.seen ?? message.viewing.seen };
    }
    if (message.type === "notice") this.#viewing.seen = message.number;
    this.#deliver(message);
    if ((message.type !== "ok" && message.type !== "error") || message.id === undefined) return;
    const request = this.#unanswered.get(message.id);
    this.#unanswered.delete(message.id);
    const done = message.type === "ok" || (request?.again && ALREADY_DONE.includes(message.code));
    request?.settle(done ? undefined : new Refused(message.code, message.message));
  }

  /** @param {Wire.Welcome} welcome */
  #settleIn({ name, token }) {
    this.#hello = {
      ...this.#hello,
      type: "hello",
      name,
      token,
      code: undefined,
      secret: undefined,
    };
    this.#welcomed = true;
    this.#retryMs = FIRST_RETRY_MS;
    const waiting = [...this.#unanswered].filter(([, request]) => request.again);
    this.#ask(ping(), (refusal) => refusal || this.#deliver({ type: "caught_up" }));
    for (const [id, { command }] of waiting) this.#send(id, command);
  }

  #followVisibility() {
    if (this.#welcomed) this.#ask(ping());
    if (!this.#hello || document.hidden) return;
    if (!this.#socket) this.#dial();
    // A socket that slept with its phone may claim to be open, so it has to prove it.
    if (this.#socket?.readyState === WebSocket.OPEN) this.#after(WAKING_MS, () => this.#drop(0));
  }

  #drop(waitMs = this.#retryMs * (0.5 + Math.random() / 2)) {
    if (!this.#hello) return;
    this.#hangUp();
    this.#deliver({ type: "dropped" });
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    // A hidden tab waits to be shown, or it would take the seat from the one that is in use.
    this.#after(waitMs, () => document.hidden || this.#dial());
  }

  /** @param {Refused} why */
  #end(why) {
    this.#hello = null;
    this.#hangUp();
    this.#deliver({ type: "ended", why });
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.#socket = null;
    this.#welcomed = false;
    for (const [id, request] of this.#unanswered) {
      request.again = this.#hello !== null && SAFE_TO_REPEAT.includes(request.command.type);
      if (request.again) continue;
      this.#unanswered.delete(id);
      request.settle(new Refused("interrupted", "The connection dropped. Check, and try again."));
    }
  }

  /** @param {Wire.Command} command @param {Request["settle"]} settle */
  #ask(command, settle = () => {}) {
    this.#send(this.#await({ command, settle }), command);
  }

  /** @param {Request} request */
  #await(request) {
    this.#unanswered.set(++this.#lastId, request);
    return this.#lastId;
  }

  /** @param {number} id @param {Wire.Command} command */
  #send(id, command) {
    this.#socket?.send(JSON.stringify({ ...command, id }));
    if (this.#unanswered.size === 1) this.#after(ANSWER_MS, () => this.#drop(0));
  }

  /** There is only ever one thing to wait for. @param {number} ms @param {() => void} then */
  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }
}
