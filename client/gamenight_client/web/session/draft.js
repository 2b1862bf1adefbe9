// What has been typed into a scene's form. The tab keeps it, since a phone may reload a page unasked.

const STORAGE_KEY = "gamenight draft";

export class Draft {
  /** Names the form that the values belong to. */
  #form = "";
  /** @type {Map<string, string>} */
  #values = new Map();
  #clearings = 0;

  constructor() {
    try {
      const { form, values } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "");
      [this.#form, this.#values] = [form, new Map(values)];
    } catch {
      // There is none, or storage is blocked.
    }
  }

  /** Changes whenever the draft starts afresh. */
  get key() {
    return `draft ${this.#clearings}`;
  }

  /** Another form, or none, ends the draft. @param {string} form */
  follow(form) {
    if (form === this.#form) return;
    this.#form = form;
    this.clear();
  }

  /** @param {string} field */
  get(field) {
    return this.#values.get(field);
  }

  /** @param {string} field @param {string} value */
  set(field, value) {
    this.#values.set(field, value);
    this.#save();
  }

  clear() {
    this.#values.clear();
    this.#clearings += 1;
    this.#save();
  }

  #save() {
    try {
      const saved = { form: this.#form, values: [...this.#values] };
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
    } catch {
      // The draft then lasts until a reload.
    }
  }
}
