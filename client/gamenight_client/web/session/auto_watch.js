// Spectators for a big screen: one for each board, each seeing its match through to the result.

import { Model } from "./model.js";

const MOST_BOARDS = 6;
const RESULT_MS = 8000;
const IDLE_MS = 120000; // a table without a turn timer may stand still all night

/** A program, so it is in no list of people. @param {string} [password] @returns {Wire.Hello} */
export function screenHello(password) {
  return { name: `Screen ${Math.random().toString(36).slice(2, 10)}`, bot: true, password };
}

/** @typedef {{model: Model, code: string, since: number}} Watcher `code` is empty while it rests. */

export class AutoWatch {
  /** @type {Watcher[]} */
  #watchers = [];
  /** When each room was last shown, so that all get their turn. @type {Map<string, number>} */
  #visited = new Map();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Those that have a match to show. */
  get boards() {
    return this.#watchers.map((each) => each.model).filter((model) => model.position);
  }

  /**
   * @param {string[]} playing The rooms with a match under way.
   * @param {string[]} first Those to show before any other.
   * @param {string} [password]
   */
  lookAround(playing, first, password) {
    this.#visited = new Map([...this.#visited].filter(([code]) => playing.includes(code)));
    /** @param {string} code */
    const urge = (code) => (first.includes(code) ? -1 : (this.#visited.get(code) ?? 0));
    const unseen = playing.filter((code) => this.#watchers.every((each) => each.code !== code));
    unseen.sort((a, b) => urge(a) - urge(b));
    for (const watcher of this.#watchers) {
      if (watcher.code && isSpent(watcher, unseen.length > 0)) {
        watcher.code = "";
        watcher.model.disconnect();
      }
    }
    for (const code of unseen) {
      const watcher = this.#watchers.find((each) => !each.code) ?? this.#hire();
      if (!watcher) return;
      Object.assign(watcher, { code, since: Date.now() });
      this.#visited.set(code, Date.now());
      watcher.model.connect(screenHello(password));
    }
  }

  #hire() {
    if (this.#watchers.length === MOST_BOARDS) return undefined;
    const watcher = { model: new Model(), code: "", since: 0 };
    watcher.model.listeners.push(({ type }) => {
      if (type === "caught_up" && !watcher.model.room) {
        // The room may have closed meanwhile, and then this watcher is soon spent.
        watcher.model.link.request({ type: "watch", room: watcher.code }).catch(() => {});
      }
      this.#onChange();
    });
    this.#watchers.push(watcher);
    return watcher;
  }
}

/** @param {Watcher} watcher @param {boolean} othersWait */
function isSpent({ model, since }, othersWait) {
  const now = Date.now();
  if (now < Math.max(since, model.resultCameAt) + RESULT_MS) return false;
  return !model.inMatch || (othersWait && now > model.stateCameAt + IDLE_MS);
}
