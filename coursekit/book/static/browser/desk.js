// The student's work while the sheet is open: saves each change, and sets it aside before anything takes its place.
import { replaceNotebook } from "./editor.js";
import { isTouched } from "./notebooks.js";
import { endNotice, notice, showSaved } from "./view.js";

const NOT_SAVED =
  "Dieser Browser kann Ihre Arbeit nicht speichern: Sein Speicher ist gesperrt oder voll. " +
  "Laden Sie das Blatt herunter, bevor Sie den Tab schließen. Mit „Datei öffnen“ arbeiten Sie später daran weiter.";

const RETRY = 5; // seconds after a save that failed

export class Desk {
  #changes = 0;
  #saved = 0;
  #isSaving = false;
  #hasAskedToKeep = false;

  /** `onFound` gets work that turns up in the store after the sheet has opened without it. */
  constructor(store, panel, base, onFound) {
    Object.assign(this, { store, panel, base, onFound });
    panel.model.contentChanged.connect(() => this.#changed());
    store.onLost = () => this.#changed();
    setInterval(() => this.hasFailed && this.#flush(), RETRY * 1000);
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

  /** Throws, and changes nothing, if the present work cannot be set aside. `reason` is null if it is given up. */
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
    try {
      if (!this.store.isOpen) await this.#catchUp();
      const changes = this.#changes;
      await this.store.save(this.work);
      this.#saved = changes;
      this.hasFailed = false;
      endNotice("storage");
      this.#askToKeep();
    } catch (error) {
      if (this.store.isOpen && this.store.isTakenOver) return;
      console.warn(error);
      if (!this.hasFailed) notice("storage", NOT_SAVED);
      this.hasFailed = true;
    }
    showSaved(!this.hasFailed);
  }

  /** The storage may have been out of reach only while the page opened. */
  async #catchUp() {
    const stored = await this.store.openLate();
    if (stored) await this.onFound(stored);
  }

  /** Else the browser may delete the work to make room. Firefox asks the student, so not for an empty sheet. */
  #askToKeep() {
    if (this.#hasAskedToKeep || !isTouched(this.work)) return;
    this.#hasAskedToKeep = true;
    navigator.storage?.persist?.().catch(console.warn); // only with https
  }
}
