// What only some games or guests need is fetched when it is first asked for.

import { addStyles } from "../ui/styles.js";

/** The page sets these, to draw a part that has come and to recover from one that has not. */
export const onFetch = { arrived() {}, failed() {} };

/** @template Module */
export class Part {
  /** Undefined until the script and its styles have both come. @type {Module | undefined} */
  module;
  /** @type {Promise<void> | undefined} */
  #fetching;
  #script;
  #styles;

  /** @param {() => Promise<Module>} script @param {string[]} styles */
  constructor(script, ...styles) {
    this.#script = script;
    this.#styles = styles;
  }

  fetch() {
    this.#fetching ??= Promise.all([this.#script(), addStyles(...this.#styles)]).then(
      ([module]) => {
        this.module = module;
        onFetch.arrived();
      },
      () => onFetch.failed(),
    );
    return this.#fetching;
  }

  /** The module, which is fetched for a later drawing if it is not here. */
  need() {
    this.fetch();
    return this.module;
  }
}

export const STAGE = new Part(() => import("./stage.js"), "stage", "answers");
export const WORDS = new Part(() => import("./words.js"), "words");
export const CARD_TABLE = new Part(() => import("./card_table.js"), "card_table", "trick", "fan");
export const FORMS = new Part(() => import("./typing.js"), "typing");
export const FROM_TO = new Part(() => import("./from_to.js"));
