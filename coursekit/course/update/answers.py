"""Merges `answers.toml` table by table, so that a lecturer's table is no conflict with ours beside it."""

import re
from collections import Counter

from coursekit.course.update.merge import Merge

TABLE = re.compile(r"^(?=\[\[?[\w.-]+\]\]?[ \t]*(?:#.*)?$)", re.MULTILINE)
NAME = re.compile(r"""^name\s*=\s*["'](.*?)["']""", re.MULTILINE)

Key = tuple[str, str, int]  # a table's header, its name, and which of those it is


def merge_answers(merge: Merge, before: str, yours: str, ours: str) -> str:
    if yours in (before, ours):
        return ours
    old, own, new = map(_tables, (before, yours, ours))
    dropped = set(map(_task, old)) - set(map(_task, own))
    new = {key: table for key, table in new.items() if _task(key) not in dropped}
    merged = merge.blocks([old, own, new], lambda key: " ".join(key[:2]).strip(), merge.passage)
    return "\n\n".join(merged.values()) + "\n"


def _tables(text: str) -> dict[Key, str]:
    tables, seen = {}, Counter[tuple[str, str]]()
    for table in filter(None, (part.strip("\n") for part in TABLE.split(text))):
        header = table.split()[0] if TABLE.match(table) else "the top"
        key = header, found[1] if header.startswith("[[") and (found := NAME.search(table)) else ""
        seen[key] += 1
        tables[(*key, seen[key])] = table
    return tables


def _task(key: Key) -> str:
    return key[0].strip("[]").partition(".")[0]
