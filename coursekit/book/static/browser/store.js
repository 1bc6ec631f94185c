// Keeps her work on one sheet in IndexedDB. JupyterLite's own storage is not used: it would hide a corrected sheet,
// and it saves too seldom.

// Courses on one host share its storage, so all is filed under the site's folder.
const COURSE = `Übungsblätter ${new URL("..", import.meta.url).pathname}`;
const TABLE = "work";

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

export class Store {
  #database = null;
  #tab = `${Date.now()}-${Math.random()}`;

  constructor(sheet) {
    this.sheet = sheet;
    this.claim = `${COURSE} ${sheet}`;
  }

  /** Takes the sheet over from any other tab, and returns her work, if any. Throws where storage is blocked. */
  async open(onTakenOver) {
    localStorage.setItem(this.claim, this.#tab);
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.isTakenOver && onTakenOver());
    const request = indexedDB.open(COURSE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    const database = await outcome(request);
    const work = await outcome(database.transaction(TABLE).objectStore(TABLE).get([this.sheet]));
    this.#database = database; // only now: what could not be read must not be overwritten
    return work;
  }

  get isOpen() {
    return this.#database !== null;
  }

  get isTakenOver() {
    return ![null, this.#tab].includes(localStorage.getItem(this.claim));
  }

  /** Hands the work to the browser before it returns, so it is stored even if the tab closes at once. */
  async save(work, earlier) {
    if (!this.isOpen || this.isTakenOver) throw new Error("this tab cannot save");
    const transaction = this.#database.transaction(TABLE, "readwrite");
    const table = transaction.objectStore(TABLE);
    if (earlier) table.add(earlier, [this.sheet, earlier.time]);
    table.put(work, [this.sheet]);
    transaction.commit();
    await outcome(transaction);
  }

  /** What was set aside, the latest first: `{ time, reason, work }`. */
  async earlier() {
    if (!this.isOpen) return [];
    const all = IDBKeyRange.bound([this.sheet, 0], [this.sheet, Number.POSITIVE_INFINITY]);
    return (await outcome(this.#database.transaction(TABLE).objectStore(TABLE).getAll(all))).reverse();
  }
}
