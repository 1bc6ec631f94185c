// Keeps the student's work on one sheet. JupyterLite's own storage is not used: it would hide a corrected sheet, and
// it saves too seldom.
import "./place.js";
import { Database } from "./database.js";
import { isTouched, readTheSame } from "./notebooks.js";

const COURSE = `Übungsblätter ${Place.of(new URL("..", import.meta.url))}`;
const UNREAD = "beim Öffnen der Seite nicht lesbar";
const FROM_REVISION = "von einer früheren Adresse dieser Seite übernommen";

// The table's keys
const present = (sheet) => [sheet];
const setAside = (sheet, time) => [sheet, time];
const allSetAside = (sheet) => IDBKeyRange.bound(setAside(sheet, 0), setAside(sheet, Number.POSITIVE_INFINITY));
const adopted = (sheet, source) => [sheet, source]; // the notebook as it was when it was taken from that database

export class Store {
  #database = new Database(COURSE, () => this.onLost());
  #tab = `${Date.now()}-${Math.random()}`;
  #hasClaimed = false;
  isOpen = false;
  /** Whether opening found further work, which is now set aside. */
  hasFoundMore = false;
  /** Called when the browser may have lost what was saved. */
  onLost = () => {};

  constructor(sheet) {
    this.sheet = sheet;
    this.claim = `${COURSE} ${sheet}`;
  }

  /** Takes the sheet over from any other tab, and returns the work, if any. Throws where storage is blocked. */
  async open(onTakenOver) {
    localStorage.setItem(this.claim, this.#tab);
    this.#hasClaimed = true;
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.isTakenOver && onTakenOver());
    await this.#adoptRevisions().catch(console.warn); // they stay where they are, for the next visit
    const work = await this.#get(present(this.sheet));
    this.isOpen = true; // only now: what could not be read must not be overwritten
    return work;
  }

  /** After `open` has failed: sets aside the work that could not be read then, and returns it, if there is any. */
  async openLate() {
    if (!this.#hasClaimed) throw new Error("storage is blocked");
    const stored = await this.#get(present(this.sheet));
    const work = stored && isTouched(stored) ? stored : null;
    if (work) {
      const time = await this.#unusedTime();
      await this.#database.write((table) => table.add({ time, reason: UNREAD, work }, setAside(this.sheet, time)));
    }
    this.isOpen = true;
    return work;
  }

  get isTakenOver() {
    return ![null, this.#tab].includes(localStorage.getItem(this.claim));
  }

  /** Hands the work to the browser before it returns, so it is stored even if the tab closes at once. */
  save(work, earlier) {
    return this.#database.write((table) => {
      if (!this.isOpen || this.isTakenOver) throw new Error("this tab cannot save");
      if (earlier) table.add(earlier, setAside(this.sheet, earlier.time));
      table.put(work, present(this.sheet));
    });
  }

  /** What was set aside, the latest first: `{ time, reason, work }`. */
  async earlier() {
    return (await this.#database.read((table) => table.getAll(allSetAside(this.sheet)))).reverse();
  }

  #get(key) {
    return this.#database.read((table) => table.get(key));
  }

  /** Copies what was filed under single revisions of a Moodle resource. The latest work there opens. */
  async #adoptRevisions() {
    const names = (await indexedDB.databases()).map(({ name }) => name);
    for (const name of Place.revisions(COURSE, names)) {
      const source = new Database(name);
      await this.#adopt(source).finally(() => source.close());
    }
  }

  async #adopt(source) {
    const { sheet } = this;
    const found = await source.read((table) => table.get(present(sheet)));
    const known = await this.#get(adopted(sheet, source.name));
    if (!found || (known && readTheSame(known, found.notebook))) return;

    const earlier = await source.read((table) => table.getAll(allSetAside(sheet)));
    const own = await this.#get(present(sheet));
    const isFree = !own || !isTouched(own);
    const isRival = !isFree && isTouched(found) && !readTheSame(own.notebook, found.notebook);
    if (isRival) earlier.push({ time: await this.#unusedTime(), reason: FROM_REVISION, work: found });
    await this.#database.write((table) => {
      if (isFree && isTouched(found)) table.put(found, present(sheet));
      for (const entry of earlier) table.put(entry, setAside(sheet, entry.time));
      table.put(found.notebook, adopted(sheet, source.name));
    });
    this.hasFoundMore ||= isRival;
  }

  /** A time is a key, and some browsers' clocks tick only every 100 ms. */
  async #unusedTime() {
    const [latest] = await this.earlier();
    return Math.max(Date.now(), (latest?.time ?? 0) + 1);
  }
}
