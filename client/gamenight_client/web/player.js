// A player's page: which screen and sheet are shown, and how each piece of news is told.

/** @import {News} from "./session/model.js" */
/** @import {Sheet, View} from "./ui/shell.js" */
/** @typedef {typeof import("./later.js")} Later */
import { banner } from "./screens/banner.js";
import { playerDoor, trouble, waiting } from "./screens/door.js";
import { lobby } from "./screens/lobby.js";
import { offerButtons } from "./screens/offers.js";
import { Actions } from "./session/actions.js";
import { Model } from "./session/model.js";
import { SignIn } from "./session/sign_in.js";
import { Bell } from "./ui/bell.js";
import { Shell } from "./ui/shell.js";
import { Shield } from "./ui/shield.js";

export class Player {
  model = new Model();
  actions = new Actions(this.model);
  shell = new Shell(this);
  signIn = new SignIn(this.model, () => this.shell.redraw());
  bell = new Bell();
  /** All that the lobby can do without. It is fetched once that is drawn. @type {Later?} */
  later = null;
  /** The page's own sheets, which lie over the server's. @type {((later: Later) => Sheet | undefined)[]} */
  sheets = [];
  /** The server's sheet is hidden as soon as it is closed, also while offline. */
  #dismissed = false;
  #shield = new Shield(() => this.model.link.awaitsAnswer);
  #fetching = false;

  constructor() {
    this.model.listeners.push((news) => this.#hear(news));
    if (this.signIn.atDoor) this.#fetchTheRest();
    else this.signIn.connect();
    addEventListener("hashchange", () => this.model.welcome && this.#followLink());
    addEventListener("popstate", () => location.hash || history.state || this.#goBack());
  }

  /** @param {(later: Later) => Sheet | undefined} sheet It is asked at each redrawing. */
  open(sheet) {
    this.sheets.push(sheet);
    this.shell.redraw();
  }

  closeSheet() {
    this.shell.redraw();
    if (this.sheets.pop()) return;
    this.#dismissed = true;
    this.model.link.closeSheet();
  }

  /** @returns {View} */
  view() {
    const { model, later } = this;
    const { main, banner: own } = model;
    if (this.signIn.atDoor || this.signIn.question || model.ended) {
      return { screen: playerDoor(model, this.signIn), trouble: trouble(model) };
    }
    const alert = main?.alert && banner(main.alert, offerButtons(this, main.alert.offers));
    let screen = waiting();
    if (main?.kind === "lobby") screen = lobby(this, main, alert);
    if (main?.kind === "room" && later) screen = later.roomScreen(this, main, alert);
    const served = this.#dismissed ? null : model.sheet;
    const sheet = later && (this.sheets.at(-1)?.(later) ?? later.serverSheet(this, served));
    const overSheet = [alert, own?.clock?.own && banner(own)];
    return { screen, sheet: sheet ?? undefined, overSheet, trouble: trouble(model) };
  }

  drawn() {
    this.#shield.coverVanishedControl();
    this.later?.scrollStage();
    this.#markTitle();
    // This entry in the history is what the browser's Back uses up, in place of leaving the page.
    const isInside = this.model.room || this.shell.covered;
    if (isInside && !history.state && !location.hash) history.pushState("inside", "");
  }

  /** In a room it opens the menu, since a slip of the thumb must not cost a seat. */
  #goBack() {
    const isServed = this.shell.covered && !this.sheets.length && !this.model.reconnecting;
    const back = isServed && this.model.sheet?.offers.find(({ name }) => name === "back");
    if (back) this.actions.take(back);
    else if (this.shell.covered) this.closeSheet();
    else if (this.model.room) this.open((later) => later.roomMenu(this));
    else history.back();
  }

  /** @param {News} news */
  #hear(news) {
    switch (news.type) {
      case "caught_up":
        this.#fetchTheRest();
        this.#followLink();
        break;
      case "screen":
        if (!news.sheet || news.sheet.kind) this.#dismissed = false;
        if (news.sheet?.kind) this.sheets = [];
        break;
      case "moved":
      case "ended":
        this.sheets = [];
        this.shell.toasts.dropUrgent();
        break;
      case "notice":
        this.#tell(news);
        break;
      case "narrated":
        this.shell.say(news.text);
        break;
      case "reclaim_code":
        this.open((later) => later.reclaimSheet(news));
        break;
      case "ok":
      case "error":
        this.#shield.extend();
        if (news.type === "error" && news.id === undefined) this.shell.notify(news.message);
        break;
    }
    this.#markTitle(); // A hidden tab is not drawn, but its title shows.
    this.shell.redraw();
  }

  /** @param {Wire.Notice} notice */
  #tell({ kind, text, speaker, urgent }) {
    const status = kind === "turn" ? (this.model.position?.scene.status ?? []) : [];
    if (urgent) this.bell.ring();
    if (kind === "host") this.shell.notify(`From the host: ${text}`, urgent);
    else if (kind === "personal") this.shell.notify(text, urgent);
    else this.shell.say(speaker ? `${speaker} says: ${text}` : [...status, text].join(" "));
  }

  #markTitle() {
    const { main, banner, room } = this.model;
    const calling = [main?.alert, banner].find((each) => each?.mood === "turn");
    const need = calling?.title ?? this.shell.toasts.urgent;
    const title = [need && `● ${need}`, room?.title, "gamenight"].filter(Boolean).join(" · ");
    if (document.title !== title) document.title = title;
  }

  /** The code is then taken out of the address, or a reload would follow it again. */
  #followLink() {
    const room = location.hash.slice(1);
    if (!room || room.toLowerCase() === "tv") return;
    history.replaceState(null, "", location.pathname + location.search);
    this.model.link.request({ type: "go", room });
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
      this.reloadOnceConnected();
    }
  }

  /** A browser does not ask twice for a module that failed to come. */
  reloadOnceConnected() {
    this.model.listeners.push(({ type }) => type === "caught_up" && location.reload());
    if (this.model.welcome) this.signIn.connect();
  }
}
