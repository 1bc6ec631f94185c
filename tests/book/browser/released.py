"""The browser's storage as the released site (c7c069c) left it, recorded in Chromium.

The student worked on blatt1 in `/kurs/`, and under a simulated Moodle's revisions. In revision 9 are an
answer, a state set aside and the trainer's memory; in 10 another answer and an output; 11 was only opened.
"""

import gzip
import json
from pathlib import Path

STORAGE = json.loads(gzip.decompress(Path(__file__).with_name("released-storage.json.gz").read_bytes()))
RESTORE = """async ({ local, databases }) => {
    Object.assign(localStorage, local);
    for (const [name, rows] of Object.entries(databases)) {
        const request = indexedDB.open(name, 1);
        request.onupgradeneeded = () => {
            const table = request.result.createObjectStore("work");
            for (const [key, value] of rows) table.put(value, key);
        };
        await new Promise((resolve) => { request.onsuccess = resolve });
        request.result.close();
    }
}"""


def moodle(revision, resource=42):
    """The folder under which Moodle serves a File resource."""
    return f"pluginfile.php/{resource}/mod_resource/content/{revision}/"


def restore(context, host):
    with context.new_page() as page:
        page.goto(host)
        page.evaluate(RESTORE, STORAGE)


def stored_in(folder):
    """The work on blatt1 that was filed under this folder: the present one, then what was set aside."""
    (_, present), *set_aside = STORAGE["databases"][f"Übungsblätter /{folder}"]
    return [present, *(entry["work"] for _, entry in set_aside)]
