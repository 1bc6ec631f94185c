"""Marking one task, a screen of like answers at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.groups import AnswerGroup, Member, Screen, key_in
from coursekit.marking.guarded import Form, Outdated, require_unchanged
from coursekit.marking.marks import Mark, given_before, keeping
from coursekit.marking.views.common import agenda, desk, go, neighbours, show, start, this_page
from coursekit.records.standing import points_text
from coursekit.sheets.sheet import Task

GROUPS_LISTED = 40

pages = Blueprint("marking", __name__)


@dataclass(frozen=True)
class Place:
    """The group that the address names, or the one person in it."""

    folder: Folder
    task: Task
    groups: list[AnswerGroup]
    group: AnswerGroup
    person: str

    def link(self, group: AnswerGroup, start: int | None = None) -> str:
        return url_for(
            "marking.task", folder=self.folder, name=self.task.name, group=group.id, start=start or None
        )

    @property
    def address(self) -> str:
        if self.person:
            return url_for("marking.task", folder=self.folder, name=self.task.name, person=self.person)
        return self.link(self.group, start())

    def screen(self) -> Screen:
        return self.folder.screen(self.group, 0 if self.person else start())

    @property
    def at(self) -> int:
        return [group.id for group in self.groups].index(self.group.id)

    def around(self, screen: Screen) -> tuple[str, str]:
        """Return the addresses of the screens before and after."""
        if self.person:
            return "", url_for("person.person", folder=self.folder, key=self.person)
        if self.group.is_open:
            before, after = neighbours(agenda(), self.group, self.task)
        else:
            before = self.link(self.groups[self.at - 1]) if self.at else ""
            after = next(map(self.link, self.groups[self.at + 1 :]), url_for("overview.overview"))
        return (
            before if screen.before is None else self.link(self.group, screen.before),
            after if screen.after is None else self.link(self.group, screen.after),
        )


@pages.get("/<folder:folder>/task/<name>")
def task(folder: Folder, name: str) -> bytes | Response:
    found = folder.task(name) or abort(404)
    place = _place_after_refusal(folder, found) if request.form else _place(folder, found)
    if not place:
        if request.args:
            return go(url_for("marking.task", folder=folder, name=name))
        return show(
            "problem.html", folder=folder, title=found.title, text="Nobody has an answer to this task."
        )
    screen = place.screen()
    if not screen.same:
        return go(place.link(place.group))
    before, after = place.around(screen)
    first = max(place.at - GROUPS_LISTED // 2, 0)
    return show(
        "marking.html",
        folder=folder,
        task=found,
        place=place,
        screen=screen,
        form=_form(place, screen.members),
        listed=place.groups[first : first + GROUPS_LISTED],
        left=sum(len(group.members) for group in place.groups if group.is_open),
        others=len(place.group.members) - len(screen.members),
        offered=given_before(place.group, folder.handed_in),
        open_tasks={question.task for standing in folder.handed_in for question in standing.questions},
        here=place.address,
        before=before,
        after=after,
    )


@pages.post("/<folder:folder>/task/<name>")
def mark(folder: Folder, name: str) -> Response:
    place = _place(folder, folder.task(name) or abort(404))
    if not place:
        raise Outdated
    group, screen = place.group, place.screen()
    require_unchanged(_form(place, _listed(group)))
    members = _ticked(group)
    most = max(place.task.points, group.first.grade.points or 0)  # the formgrader may have added extra credit
    given = Mark(
        forms.number(request.form["points"], "the points", most), forms.comment(request.form["comment"])
    )
    if given.points is None and group.is_open:
        raise CourseError("type the points first, or skip this with →")
    _, after = place.around(replace(screen, after=None))
    kept = []
    if keep := request.form.get("keep"):
        kept = [keeping(given, group, folder.results.index.credit)]
        members = _whole(group, members, keep)
    actions = [*(action for member in members for action in given.actions(member)), *kept]
    if not actions:
        return go(place.around(screen)[1])
    desk().decide(folder, actions, this_page())
    # Those who stay in the group move up to this screen.
    is_done = len(members) == len(group.members) or (
        screen.after is None and len(members) >= len(screen.members)
    )
    return go(after if is_done else this_page())


def _form(place: Place, members: Sequence[Member]) -> Form:
    """Return the form for these answers. A group's id changes with its results, marks and questions."""
    grade, first = place.group.first.grade, [member.standing.person.key for member in members[:1]]
    fields = {"points": points_text(grade.points), "comment": grade.comment}
    about = place.group.id, place.task.points, [member.ticket for member in members]
    return Form(f"{first} {place.task.name}", about, fields)


def _listed(group: AnswerGroup) -> list[Member]:
    """Return the members that were on the marker's screen, in that order, as far as they are still here."""
    members = {member.ticket: member for member in group.members}
    return [members[ticket] for ticket in request.form.getlist("listed") if ticket in members]


def _place(folder: Folder, task: Task) -> Place | None:
    if person := request.args.get("person"):
        return _place_of_person(folder, task, person)
    groups = folder.groups(task)
    named = (group for group in groups if request.args.get("group", group.id) == group.id)
    return next((Place(folder, task, groups, group, "") for group in named), None)


def _place_of_person(folder: Folder, task: Task, key: str) -> Place | None:
    """Return the place of this person's answer, which may stand under a partner's name."""
    if not (standing := folder.standing(key)):
        return None
    groups = folder.groups(task)
    for group in groups:
        for member in group.members:
            if member.standing.file == standing.file and member.standing.person.key in standing.team:
                return Place(folder, task, groups, replace(group, members=[member]), key)
    return None


def _place_after_refusal(folder: Folder, task: Task) -> Place | None:
    """Return the same screen, or else where its first ticked answer has gone, and never another student's."""
    place = _place(folder, task)
    if place and _form(place, place.screen().members).is_sent:
        return place
    return _place_of_person(folder, task, key_in(request.form.get("person", "")))


def _whole(group: AnswerGroup, ticked: list[Member], roll: str) -> list[Member]:
    """Return all members of the group, to whom a mark that is kept goes."""
    if roll != group.roll:
        raise Outdated
    if set(request.form.getlist("listed")) - {member.ticket for member in ticked}:
        raise CourseError("a mark that is kept holds for all who behave alike, so tick every answer")
    return group.members


def _ticked(group: AnswerGroup) -> list[Member]:
    tickets, listed = set(request.form.getlist("person")), set(request.form.getlist("listed"))
    members = [member for member in _listed(group) if member.ticket in tickets]
    if rest := request.form.get("rest"):
        if rest != group.roll or not group.is_proven:
            raise Outdated
        members += [member for member in group.members if member.ticket not in listed]
    if not members:
        raise CourseError("tick at least one answer, or skip these with →")
    return members
