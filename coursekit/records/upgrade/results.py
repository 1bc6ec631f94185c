"""Brings a stored result of format 1 or 3 into today's shape."""

from dataclasses import dataclass
from typing import Any

import msgspec

from coursekit.grader.doubts import SENTENCES
from coursekit.records.store import Record, Store
from coursekit.validation.documents import read_json

Json = dict[str, Any]

# Format 3 stored a question by its code alone. These have been reworded since, or are no longer asked.
FORMAT_3_SENTENCES = {
    "not-code": "the answer is not in a code cell",
    "no-answer": "has code, but `{0}` holds no answer",
    "raise-left": "still raises NotImplementedError",
    "redefined": "right at first, but `{0}` is redefined later, and the last one counts",
    "test-hangs": "its test does not end",
    "unassessed": "is wrong, but the grader failed to find its partial credit ({0})",
    "slow": "right on small inputs, but over the time limit on large ones",
    "slow-cell": "a cell that computes the answer ran out of time",
    "library-check": "uses {0}, perhaps only to check its own result",
    "not-plain": "the result is an object that the tests cannot compare",
    "module": "needs a module that is not installed here",
    "surroundings": "meets an error that may come from this machine or the sandbox",
    "file": "needs a file that is not part of the sheet",
    "kernel": "needs a live kernel, for an earlier cell's output, the debugger or the real stdout",
    "stand-in": "uses a part of a library that the sandbox only imitates",
    "package": "leans on {0}, whose version here may differ from the student's",
    "older-numpy": "may need an older NumPy than the grader's",
    "other-numpy": "may need another NumPy than the grader's",
    "newer-python": "may need a newer Python than the grader's",
}
ABOUT_VERSIONS = ("several versions", "several notebooks")


@dataclass(frozen=True)
class Stored:
    record: Record
    # Format 1 kept these decisions beside the result.
    confirmed: tuple[str, ...] = ()  # the sentences of the doubts that the lecturer accepted
    marks_are_older: bool = False  # than this file


def stored_results(store: Store) -> dict[str, Stored]:
    """Return the results of a folder in any format, by the names of their files, the oldest first."""
    found = {}
    for path in sorted(store.record_files(), key=lambda path: path.stat().st_mtime_ns):
        try:
            data = read_json(path)
            record = data | {"result": _in_todays_shape(data["result"])}
            stored = msgspec.convert(data | {"record": record}, Stored)
        except (ValueError, KeyError, TypeError, msgspec.ValidationError):
            continue  # that student is graded again
        found[path.stem] = stored
    return found


def _in_todays_shape(result: Json) -> Json:
    if "files" in result:
        return result
    return _from_format_3(result if "credit" in result else _from_format_1(result))


def _from_format_1(result: Json) -> Json:
    """It had doubts as sentences, and at most one mistake and one cause per task."""

    def worded(*sentences: str) -> list[Json]:
        return [{"code": "text", "args": [sentence]} for sentence in sentences if sentence]

    tasks = [
        task
        | {
            "doubts": worded(task["doubt"]),
            "mistakes": [task["mistake"]] if task["mistake"] else [],
            "follows_from": [task["follows_from"]] if task["follows_from"] else [],
        }
        for task in result["tasks"]
    ]
    return result | {"tasks": tasks, "doubts": worded(*result["doubts"])}


def _from_format_3(result: Json) -> Json:
    """It had doubts without their sentences, and the names of the notebooks in one text."""
    tasks = [task | {"doubts": [*map(_with_sentence, task["doubts"])]} for task in result["tasks"]]
    files = result["file"].split(", ") if result["file"] else []
    return result | {"tasks": tasks, "doubts": [*map(_with_sentence, result["doubts"])], "files": files}


def _with_sentence(doubt: Json) -> Json:
    text = (SENTENCES | FORMAT_3_SENTENCES)[doubt["code"]].format(*doubt["args"])
    return doubt | {"text": text, "code": "versions" if text.startswith(ABOUT_VERSIONS) else doubt["code"]}
