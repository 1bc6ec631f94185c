"""What the pages share: the desk, long lists in parts, and the order in which things come up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from flask import current_app, redirect, render_template, request, url_for
from werkzeug import Response

from coursekit.marking.asks import TOPICS, Ask
from coursekit.marking.desk import Desk
from coursekit.marking.folder import Folder
from coursekit.marking.groups import AnswerGroup
from coursekit.marking.guarded import Form
from coursekit.sheets.sheet import Task

ROWS = 50
Row = TypeVar("Row")


@dataclass(frozen=True)
class Part(Generic[Row]):
    rows: Sequence[Row]
    start: int
    total: int
    before: str
    after: str


@dataclass(frozen=True)
class Item:
    """Something that needs the marker: a question, or a group of answers."""

    folder: Folder
    subject: Ask | AnswerGroup

    @property
    def topic(self) -> str:
        return self.subject.topic if isinstance(self.subject, Ask) else ""

    @property
    def task(self) -> Task | None:
        return None if isinstance(self.subject, Ask) else self.subject.first.grade.task

    @property
    def size(self) -> int:
        return 1 if isinstance(self.subject, Ask) else len(self.subject.members)

    @property
    def url(self) -> str:
        if self.task:
            return url_for("marking.task", folder=self.folder, name=self.task.name, group=self.subject.id)
        return url_for("questions.question", ask=self.subject.id)


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def agenda() -> list[Item]:
    """Return what needs the marker, sheet by sheet: the questions, then task by task."""
    asks = sorted(desk().asks(), key=lambda ask: TOPICS.index(ask.topic))
    items = []
    for folder in desk().folders.values():
        items += [Item(folder, ask) for ask in asks if ask.folder is folder]
        items += [Item(folder, group) for group in folder.open_groups()]
    return items


def neighbours(
    items: Sequence[Item], subject: Ask | AnswerGroup, task: Task | None = None
) -> tuple[str, str]:
    """Return the addresses before and after. The last leads to the overview."""
    at = next(at for at, item in enumerate(items) if item.task is task and item.subject.id == subject.id)
    before = items[at - 1].url if at else ""
    after = items[at + 1].url if at + 1 < len(items) else url_for("overview.overview")
    return before, after


def show(template: str, **values: Any) -> bytes:
    """Render a page with the messages that wait for the marker."""
    at = desk()
    at.follow_changes()
    notice, problem, at.notice, at.problem = at.notice, at.problem, "", ""
    undoing = undoing_form()
    page = render_template(template, desk=at, notice=notice, problem=problem, undoing=undoing, **values)
    return page.encode(errors="replace")  # a notebook may hold half a character, which UTF-8 cannot


def undoing_form() -> Form:
    """Return the form that undoes the marker's last step, which another tab may have taken."""
    return Form("last step", [taken.id for taken in desk().taken[-1:]])


def go(address: str) -> Response:
    return redirect(address, 303)


def this_page(**changed: Any) -> str:
    query = urlencode(request.args.to_dict() | changed)
    return request.script_root + quote(request.path) + (query and f"?{query}")


def start() -> int:
    return max(request.args.get("start", 0, int), 0)


def part_of(rows: Sequence[Row]) -> Part[Row]:
    first = start() if start() < len(rows) else 0
    before = this_page(start=max(first - ROWS, 0)) if first else ""
    after = this_page(start=first + ROWS) if first + ROWS < len(rows) else ""
    return Part(rows[first : first + ROWS], first, len(rows), before, after)
