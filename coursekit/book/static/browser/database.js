// One table in IndexedDB, behind a connection that is opened anew when the browser has closed it.

const TABLE = "work";

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

export class Database {
  #connection = null;

  /** `onLost` is called when the browser ends the connection, which may have cost what was stored. */
  constructor(name, onLost = () => {}) {
    Object.assign(this, { name, onLost });
  }

  /** The result of the request that `ask` makes of the table. */
  read(ask) {
    return this.#use((connection) => outcome(ask(connection.transaction(TABLE).objectStore(TABLE))));
  }

  /** All of `change` or none. While the connection stands, the browser has the change before this returns. */
  write(change) {
    return this.#use((connection) => {
      const transaction = connection.transaction(TABLE, "readwrite");
      try {
        change(transaction.objectStore(TABLE));
        transaction.commit();
      } catch (error) {
        transaction.abort();
        throw error;
      }
      return outcome(transaction);
    });
  }

  close() {
    this.#connection?.close();
    this.#connection = null;
  }

  /** Safari closes connections without an event, so each failure gets a second try on a new one. */
  async #use(step) {
    try {
      return await step(this.#connection ?? (await this.#connect()));
    } catch {
      this.close();
      return step(await this.#connect());
    }
  }

  async #connect() {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    const connection = await outcome(request);
    connection.onclose = connection.onversionchange = () => {
      connection.close();
      this.onLost();
    };
    this.#connection = connection;
    return connection;
  }
}
