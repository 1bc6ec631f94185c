// What the page fetches from the site. Only `sheets.json` must be fresh: it names each file with its version.

/** A problem whose German message is meant for the student. */
export class Refusal extends Error {
  name = "Refusal";
}

const OFFLINE = "Eine Datei ließ sich nicht laden. Prüfen Sie Ihre Verbindung und laden Sie die Seite neu.";
const LOGGED_OUT = "Ihre Anmeldung ist wohl abgelaufen. Melden Sie sich neu an und laden Sie die Seite dann neu.";

export const address = (path) => new URL(path, import.meta.url).href;

export async function get(path, options) {
  const response = await fetch(address(path), options).catch(() => null);
  if (!response?.ok) throw new Refusal(OFFLINE);
  // Moodle answers with its login page once the student's session has ended.
  if (response.redirected && response.headers.get("Content-Type")?.includes("html")) throw new Refusal(LOGGED_OUT);
  return response;
}

export async function fetchSheet(name) {
  const { sheets, ...site } = await (await get("sheets.json", { cache: "no-store" })).json();
  const sheet = sheets.find((candidate) => candidate.name === name);
  if (!sheet) throw new Refusal(`Ein Blatt „${name}“ gibt es hier zurzeit nicht.`);
  return { ...site, ...sheet };
}

export async function fetchNotebook(sheet) {
  return (await get(sheet.files.find((file) => file.name === sheet.notebook).url)).json();
}

/** The files as blobs. `onProgress` gets the share that has arrived. */
export function fetchAll(files, onProgress) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let arrived = 0;
  return Promise.all(
    files.map(async (file) => {
      const reader = (await get(file.url)).body.getReader();
      const chunks = [];
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        chunks.push(next.value);
        arrived += next.value.length;
        onProgress(arrived / total);
      }
      return new Blob(chunks);
    }),
  );
}
