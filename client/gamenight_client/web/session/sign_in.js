// Who this browser is, and how far its guest has got with telling the server so.

/** @import {Model, News} from "./model.js" */
import { recall, remember } from "./saved.js";

const ASK_AGAIN_MS = 2000;
const SECRET_WORDS = 5;

export class SignIn {
  who = recall("player");
  /** Whether the guest is being asked for their name. */
  atDoor = !this.who.name;
  /** The code that was typed. It is kept while the server asks for a password. */
  code = "";
  /** Whether that code waits for the guest to agree that it replaces this device's player. */
  confirming = false;
  /** The server's words, while it waits for a code or for the host to say who this is. */
  question = "";
  /** Whether it is about a ban on their address, and not about who they are. */
  isStranger = false;
  /** Why the last code was refused. */
  problem = "";
  /** Whether the token here is that of someone who has moved to another device. */
  #moved = false;
  #timer = 0;
  #model;
  #redraw;

  /** @param {Model} model @param {() => void} redraw */
  constructor(model, redraw) {
    this.#model = model;
    this.#redraw = redraw;
    model.listeners.push((news) => this.#hear(news));
  }

  /** @param {Partial<Wire.Hello>} answers */
  submit({ code = "", ...answers }) {
    // Another tab may have become somebody else meanwhile.
    this.who = { ...this.who, ...recall("player"), ...answers };
    this.code = code.trim();
    this.confirming = Boolean(this.code && this.who.token && !this.#moved);
    if (this.confirming) this.#redraw();
    else this.connect();
  }

  connect() {
    clearTimeout(this.#timer);
    this.confirming = false;
    const { name = "", token, password } = this.who;
    const proof = this.code ? { code: this.code } : { token };
    // A device that was left behind must not trouble the host until its guest asks to come back.
    const secret = proof.token && !this.#moved ? undefined : this.#secret();
    this.#model.connect({ type: "hello", name, password, secret, ...proof });
    this.#redraw();
  }

  /** The name of the player who is signed in on this device, if there is one. */
  get currentName() {
    return this.who.token && !this.#moved ? this.#model.name || recall("player").name : undefined;
  }

  /** Stay that player, whatever has been typed since. */
  cancel() {
    this.who.name = this.currentName;
    this.#clear();
    if (this.#model.ended) this.connect();
    else this.#redraw();
  }

  /** The guest is not the player whom the server asked about. */
  startAfresh() {
    this.who = { password: this.who.password, secret: this.who.secret };
    remember("player", this.who);
    this.#clear();
    this.atDoor = true;
    this.#model.ended = null;
    this.#redraw();
  }

  #clear() {
    clearTimeout(this.#timer);
    this.atDoor = this.confirming = this.#moved = false;
    this.code = this.question = this.problem = "";
  }

  /** It outlasts a reload, so that a hello whose welcome was lost can be said again. */
  #secret() {
    if (!this.who.secret) {
      const words = crypto.getRandomValues(new Uint32Array(SECRET_WORDS));
      this.who.secret = [...words].map((word) => word.toString(16).padStart(8, "0")).join("");
      remember("player", { ...recall("player"), secret: this.who.secret });
    }
    return this.who.secret;
  }

  /** @param {News} news */
  #hear(news) {
    if (news.type === "welcome") {
      this.who = { name: news.name, token: news.token, password: this.who.password };
      remember("player", this.who);
      this.#clear();
    } else if (news.type === "ended") {
      this.#noteRefusal(news.why.code, news.why.message);
    }
  }

  /** @param {string} code @param {string} message */
  #noteRefusal(code, message) {
    if (this.who.name === undefined) {
      this.#model.ended = null; // It answers a try from before the guest started afresh.
      return;
    }
    this.isStranger = code === "ask_the_host";
    if (this.isStranger || code === "is_that_you" || (code === "moved" && this.#moved)) {
      this.question = message;
    } else if (code === "bad_code" && this.question) {
      this.problem = message;
      this.code = "";
    } else {
      this.question = "";
    }
    // The server only asks that of a device whose token, if it has one, is no good.
    if (code === "is_that_you") this.who.token = undefined;
    if (code === "moved") this.#moved = true;
    if (this.question) this.#timer = setTimeout(() => this.connect(), ASK_AGAIN_MS);
  }
}
