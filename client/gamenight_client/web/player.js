// A player's page: which screen is shown, and what is made of the model's news.

/** @import {News} from "./session/model.js" */
/** @import {Sheet} from "./ui/shell.js" */
/** @typedef {typeof import("./later.js")} Later */
import { door, trouble, waiting } from "./screens/door.js";
import { lobby } from "./screens/lobby.js";
import { Actions } from "./session/actions.js";
import { Model } from "./session/model.js";
import { recall, remember } from "./session/saved.js";
import { Shell } from "./ui/shell.js";

const TICK_MS = 250;

/** A browser complains of one before the first touch. */
const buzz = () => navigator.userActivation?.hasBeenActive && navigator.vibrate?.(40);

export class Player {
  model = new Model();
  actions = new Actions(this.model);
  shell = new Shell(
    () => this.#screen(),
    () => trouble(this.model),
  );
  who = recall("player");
  /** Whether the player is being asked who they are. */
  atDoor = !this.who.name;
  unread = 0;
  /** All that the lobby can do without. It is fetched once that is drawn. @type {Later?} */
  later = null;
  #fetching = false;
  #caughtUp = false;

  constructor() {
    this.model.listeners.push((news) => this.#hear(news));
    this.model.link.follow({ type: "list", follow: true });
    this.model.link.follow({ type: "get_scoreboard", follow: true });
    if (this.atDoor) this.#fetchTheRest();
    else this.signIn({});
    addEventListener("hashchange", () => this.model.welcome && this.#followLink());
    setInterval(() => this.model.secondsLeft !== null && this.shell.redraw(), TICK_MS);
  }

  /** @param {Partial<Wire.Hello>} answers */
  signIn({ code, ...answers }) {
    // Another tab may have become somebody else meanwhile.
    this.who = { ...this.who, ...recall("player"), ...answers };
    const { name = "", token, password } = this.who;
    this.model.connect(code ? { name, code, password } : { name, token, password });
    this.shell.redraw();
  }

  /** @param {(sheets: Later) => Sheet | undefined} sheet */
  open(sheet) {
    this.shell.open(() => (this.later ? sheet(this.later) : undefined));
  }

  /** @param {number} id */
  showTournament(id) {
    this.model.link.follow({ type: "get_tournament", tournament: id, follow: true });
    this.open((sheets) => sheets.tournament(this, id));
  }

  #screen() {
    const { welcome, ended, room } = this.model;
    if (this.atDoor || ended) return door(this.model, this.who, (who) => this.signIn(who));
    if (!welcome) return waiting();
    if (!room && (!welcome.room || this.#caughtUp)) return lobby(this);
    return room && this.later ? this.later.roomScreen(this, room) : waiting();
  }

  /** @param {News} news */
  #hear(news) {
    const { model, shell } = this;
    switch (news.type) {
      case "welcome":
        this.atDoor = false;
        this.who = { ...this.who, name: news.name, token: news.token };
        remember("player", this.who);
        break;
      case "caught_up":
        this.#caughtUp = true;
        this.#fetchTheRest();
        this.#followLink();
        break;
      case "ended":
        shell.close();
        break;
      case "entered":
        this.unread = 0;
        shell.close();
        if (model.seat && model.room?.tournament) buzz();
        break;
      case "departed":
        shell.close();
        if (news.from.tournament !== null) this.showTournament(news.from.tournament);
        break;
      case "turn":
        shell.say([...(model.position?.status() ?? []), "Your turn."].join(" "));
        if (!model.position?.isPuzzle) buzz();
        break;
      case "result":
        shell.say(model.position?.verdict() ?? "");
        break;
      case "told":
        shell.say(news.text);
        break;
      case "chat":
        this.unread += 1;
        shell.say(`${news.name} says: ${news.text}`);
        break;
      case "announcement":
        shell.notify(`From the host: ${news.text}`);
        break;
      case "notice":
      case "error":
        shell.notify(news.type === "error" ? news.message : news.text);
        break;
      case "podium":
        if (!model.playing) this.open((sheets) => sheets.podiumSheet(this, news.rows));
        break;
    }
    const place = model.room ? `${model.title(model.room.game)} · gamenight` : "gamenight";
    document.title = this.actions.myTurn ? `Your turn! ${place}` : place;
    shell.redraw();
  }

  /** The code is then taken out of the address, or a reload would follow it again. */
  #followLink() {
    const code = location.hash.slice(1);
    if (!code || code.toLowerCase() === "tv") return;
    history.replaceState(null, "", location.pathname + location.search);
    this.actions.join(code);
  }

  async #fetchTheRest() {
    if (this.#fetching) return;
    this.#fetching = true;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    try {
      const later = await import("./later.js");
      await later.start(this);
      this.later = later;
      this.shell.redraw();
    } catch {
      // A browser does not ask twice for a module that failed to come.
      this.model.listeners.push(({ type }) => type === "rooms" && location.reload());
      if (this.model.welcome) this.signIn({});
    }
  }
}
