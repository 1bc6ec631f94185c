// The page of one sheet, `index.html?blatt=NAME`: what happens when it opens, and what its buttons do.
import { Desk } from "./desk.js";
import { markCells, openEditor } from "./editor.js";
import { watchFailures } from "./failures.js";
import { startPython, watchKernel } from "./kernel.js";
import { asFile, begin, carryOver, isOutdated, isTouched, normalized, readTheSame } from "./notebooks.js";
import { fetchNotebook, fetchSheet, Refusal } from "./site.js";
import { Store } from "./store.js";
import { fromFile } from "./upload.js";
import { ask, button, download, element, endNotice, notice, part, showEditor, showSheet } from "./view.js";

const MAX_FILE_MB = 20;
const KEPT = "Ihren bisherigen Stand finden Sie danach unter „Frühere Stände“.";
const FOUND_MORE = "In diesem Browser liegt noch ein anderer Stand dieses Blatts. Er steht unter „Frühere Stände“.";

const name = new URLSearchParams(location.search).get("blatt") ?? "";
const store = new Store(name);
let sheet;
let published;
let desk;

export async function start() {
  if (!name) return location.replace(part("back").href);
  const stored = await store.open(giveWay).catch(console.warn);
  if (stored && isTouched(stored)) {
    // Even if the sheet is withdrawn or the editor does not start, the student can reach the work.
    Object.assign(part("rescue"), { hidden: false, onclick: () => save(stored) });
  }
  sheet = await fetchSheet(name);
  showSheet(sheet);
  startPython(sheet);
  published = normalized(await fetchNotebook(sheet));
  const work = stored && (isTouched(stored) || !isOutdated(stored, published)) ? stored : begin(published);
  const panel = await openEditor(sheet, work.notebook);
  desk = new Desk(store, panel, work.base, offerFound);
  watchKernel(panel.sessionContext, watchFailures(panel));
  part("download").onclick = handIn;
  part("upload").onclick = () => part("file").click();
  part("file").onchange = ({ target }) => upload(target.files[0]).finally(() => (target.value = ""));
  part("versions").onclick = showEarlier;
  document.addEventListener("visibilitychange", () => document.hidden || lookForCorrection());
  showEditor();
  announceCorrection();
  if (store.hasFoundMore) announceFound();
}

const announceFound = () => notice("found", FOUND_MORE, { Ansehen: showEarlier });
const offerFound = (work) => (isTouched(desk.work) ? announceFound() : replace(work, null));

const save = (work) => download(sheet?.notebook ?? `${name}.ipynb`, asFile(work));

function handIn() {
  save(desk.work);
  const next = sheet.practice ? "" : " Laden Sie diese Datei jetzt auf der Lernplattform Ihres Kurses hoch.";
  notice("download", `Ihr Browser lädt ${sheet.notebook} herunter.${next}`, { Verstanden: () => {} });
  lookForCorrection();
}

/** Two tabs would overwrite each other, so the one that was opened last has the sheet. */
async function giveWay() {
  const text = "Damit nichts verloren geht, können Sie immer nur in einem Tab an einem Blatt arbeiten.";
  const choices = ["Hier weiterarbeiten", ...(desk?.hasFailed ? ["Diesen Stand herunterladen"] : [])];
  if (giveWay.isAsking) return;
  giveWay.isAsking = true;
  for (;;) {
    const choice = await ask("Dieses Blatt ist jetzt in einem anderen Tab geöffnet", text, choices);
    if (choice === choices[0]) location.reload();
    else if (choice) save(desk.work);
  }
}

/** Whether the work was replaced. Where the present one cannot be set aside, the student decides. */
async function replace(work, reason) {
  try {
    await desk.replace(work, reason);
  } catch {
    const text = "Der Browser kann Ihren bisherigen Stand nicht sichern und lädt ihn deshalb zuerst herunter.";
    if ((await ask("Trotzdem ersetzen?", text, ["Herunterladen und ersetzen", "Abbrechen"])).startsWith("Herunter")) {
      download(`${name}-vorher.ipynb`, asFile(desk.work));
      await desk.replace(work, null);
    } else return false;
  }
  announceCorrection();
  return true;
}

async function upload(file) {
  if (!file) return;
  try {
    if (file.size > MAX_FILE_MB * 1e6) throw new Refusal(`Diese Datei ist größer als ${MAX_FILE_MB} MB.`);
    const work = fromFile(new Uint8Array(await file.arrayBuffer()), published);
    if (isTouched(desk.work) && !readTheSame(desk.work.notebook, work.notebook)) {
      const text = `Sie haben in diesem Browser schon an dem Blatt gearbeitet. ${KEPT}`;
      if ((await ask(`Mit „${file.name}“ weiterarbeiten?`, text, ["Datei öffnen", "Abbrechen"])) !== "Datei öffnen")
        return;
    }
    await replace(work, "vor dem Öffnen einer Datei");
  } catch (error) {
    console.warn(error);
    const text = error instanceof Refusal ? error.message : "Die Datei ließ sich nicht lesen.";
    await ask("Die Datei wurde nicht geöffnet", text, ["Schließen"]);
  }
}

/** A tab may stay open for days. */
async function lookForCorrection() {
  const latest = await fetchSheet(name).then(fetchNotebook).then(normalized).catch(console.warn);
  if (!latest || readTheSame(latest, published)) return;
  // Python here has the earlier files, so the page must start again. Then it offers the correction.
  const text = "Von diesem Blatt gibt es inzwischen eine neue Fassung. Ihre Arbeit bleibt, wie sie ist.";
  notice("correction", text, { "Seite neu laden": () => location.reload() });
}

function announceCorrection() {
  endNotice("correction");
  if (!isOutdated(desk.work, published)) return;
  const text = "Es gibt eine neue Fassung dieses Blatts. Sie sehen noch die, mit der Sie begonnen haben.";
  notice("correction", text, { "Neue Fassung mit meinen Antworten öffnen": takeCorrection });
}

async function takeCorrection() {
  const { work, changed } = carryOver(desk.work, published);
  if (!(await replace(work, "vor dem Wechsel zur neuen Fassung"))) return announceCorrection();
  markCells(desk.panel, changed);
  const text = "Das ist die neue Fassung mit Ihren Antworten. Geänderte Zellen sind gelb markiert.";
  notice("correction", `${text} Die alte Fassung finden Sie unter „Frühere Stände“.`, { Verstanden: () => {} });
}

async function showEarlier() {
  const rows = (await store.earlier().catch(() => [])).map(({ time, reason, work }) => {
    const when = new Date(time).toLocaleString("de", { dateStyle: "medium", timeStyle: "short" });
    const restore = () => {
      part("dialog").close();
      replace(work, "vor dem Wiederherstellen");
    };
    const label = element("p", {}, `${when}, ${reason}`);
    return element(
      "li",
      { className: "row" },
      label,
      button("Herunterladen", () => save(work)),
      button("Wiederherstellen", restore),
    );
  });
  const text = "Bevor Sie eine Datei öffnen, die Fassung wechseln oder neu beginnen, wird Ihre Arbeit hier gesichert.";
  const body = element(
    "div",
    {},
    element("p", {}, text),
    rows.length ? element("ul", {}, ...rows) : element("p", {}, "Bisher gibt es keinen früheren Stand."),
  );
  const choice = await ask("Frühere Stände", body, ["Schließen", "Mit leerem Blatt neu beginnen"]);
  if (choice.startsWith("Mit leerem")) await replace(begin(published), "vor dem Neubeginn");
}
