"""Recognises the placeholders that stand where a student is to write."""

import re

from coursekit.sheets.code.statements import Statement

OPEN_TASK = re.compile(r"^[ \t]*raise NotImplementedError\b.*", re.MULTILINE)
PLACEHOLDER = re.compile(rf"(#\s*)?(YOUR (CODE|ANSWER) HERE|IHRE? (CODE|ANTWORT) HIER)|{OPEN_TASK.pattern}")


def written_lines(source: str) -> set[str]:
    """Without blank lines and placeholders."""
    lines = (line.strip() for line in source.split("\n"))
    return {line for line in lines if line and not PLACEHOLDER.fullmatch(line)}


def code_lines(source: str) -> set[str]:
    return {line for line in written_lines(source) if not line.startswith("#")}


def is_stub(statement: Statement, given: frozenset[str]) -> bool:
    """Whether it adds nothing to the `given` lines of the sheet's answer cells."""
    if re.fullmatch(r"\w+ = None", statement.text):
        return True
    is_open = any(PLACEHOLDER.fullmatch(line.strip()) for line in statement.text.split("\n"))
    _, _, body = statement.text.partition("\n")
    return is_open and statement.kind == "definition" and code_lines(body) <= given
