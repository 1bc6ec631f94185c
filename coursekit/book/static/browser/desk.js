// Her work while the sheet is open: saves each change, and sets it aside before anything takes its place.
import { replaceNotebook } from "./editor.js";
import { isTouched } from "./notebooks.js";
import { endNotice, notice, showSaved } from "./view.js";

const NOT_SAVED =
  "Dieser Browser kann Ihre Arbeit nicht speichern: Sein Speicher ist gesperrt oder voll. " +
  "Laden Sie das Blatt herunter, bevor Sie den Tab schließen. Mit „Datei öffnen“ arbeiten Sie später daran weiter.";

export class Desk {
  #changes = 0;
  #saved = 0;
  #isSaving = false;

  constructor(store, panel, base) {
    Object.assign(this, { store, panel, base });
    panel.model.contentChanged.connect(() => this.#changed());
    document.addEventListener("visibilitychange", () => this.#flush());
    addEventListener("pagehide", () => this.#flush());
    addEventListener("beforeunload", (event) => {
      this.#flush();
      if (this.hasFailed && isTouched(this.work)) event.preventDefault();
    });
    this.#changed();
  }

  get work() {
    return { notebook: this.panel.model.toJSON(), base: this.base };
  }

  /** Throws, and changes nothing, if her present work cannot be set aside. `reason` is null if she gave it up. */
  async replace(work, reason) {
    const earlier = reason && isTouched(this.work) ? { time: Date.now(), reason, work: this.work } : null;
    if (earlier) await this.store.save(this.work, earlier);
    this.base = work.base;
    replaceNotebook(this.panel, work.notebook);
  }

  /** Saves at once. Changes that come while the browser writes go into one further write. */
  async #changed() {
    this.#changes += 1;
    if (this.#isSaving) return;
    this.#isSaving = true;
    await null; // a change of several cells is reported before it is complete
    for (let tried = 0; tried !== this.#changes; ) {
      tried = this.#changes;
      await this.#save();
    }
    this.#isSaving = false;
  }

  #flush() {
    if (this.#saved !== this.#changes) this.#save();
  }

  async #save() {
    const changes = this.#changes;
    try {
      await this.store.save(this.work);
      this.#saved = changes;
      this.hasFailed = false;
      endNotice("storage");
    } catch (error) {
      if (this.store.isOpen && this.store.isTakenOver) return;
      console.warn(error);
      if (!this.hasFailed) notice("storage", NOT_SAVED);
      this.hasFailed = true;
    }
    showSaved(!this.hasFailed);
  }
}
