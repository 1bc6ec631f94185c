"""Marking one task, a screen of like answers at a time."""

from dataclasses import dataclass, replace

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from coursekit.errors import CourseError
from coursekit.marking import forms
from coursekit.marking.folder import Folder
from coursekit.marking.groups import AnswerGroup, Member, Screen
from coursekit.marking.marks import Mark, given_before, keeping
from coursekit.marking.views.common import Outdated, agenda, desk, go, neighbours, show, start, this_page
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
    def at(self) -> int:
        return [group.id for group in self.groups].index(self.group.id)

    def around(self, screen: Screen) -> tuple[str, str]:
        if self.person:
            return "", url_for("people.person", folder=self.folder, key=self.person)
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
    place = _place(folder, found)
    if not place:
        if request.args:
            return go(url_for("marking.task", folder=folder, name=name))
        return show(
            "problem.html", folder=folder, title=found.title, text="Nobody has an answer to this task."
        )
    screen = folder.screen(place.group, start())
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
        listed=place.groups[first : first + GROUPS_LISTED],
        left=sum(len(group.members) for group in place.groups if group.is_open),
        others=len(place.group.members) - sum(map(len, screen.same)),
        offered=given_before(place.group, folder.handed_in),
        open_tasks={question.task for standing in folder.handed_in for question in standing.questions},
        here=this_page(group=place.group.id),
        before=before,
        after=after,
    )


@pages.post("/<folder:folder>/task/<name>")
def mark(folder: Folder, name: str) -> Response:
    place = _place(folder, folder.task(name) or abort(404))
    if not place or request.args.get("group") != place.group.id:
        raise Outdated
    group, screen = place.group, folder.screen(place.group, start())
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
        screen.after is None and len(members) >= sum(map(len, screen.same))
    )
    return go(after if is_done else this_page())


def _place(folder: Folder, task: Task) -> Place | None:
    groups, person = folder.groups(task), request.args.get("person", "")
    for group in groups:
        if person:
            standing = folder.standing(person)
            team = standing.team if standing else ()
            own = [
                m
                for m in group.members
                if standing and m.standing.file == standing.file and m.standing.person.key in team
            ]
            if own:
                return Place(folder, task, groups, replace(group, members=own[:1]), person)
        elif request.args.get("group", group.id) == group.id:
            return Place(folder, task, groups, group, "")
    return None


def _whole(group: AnswerGroup, ticked: list[Member], roll: str) -> list[Member]:
    """Return all members of the group, to whom a mark that is kept goes."""
    if roll != group.roll:
        raise Outdated
    if set(request.form.getlist("listed")) - {member.ticket for member in ticked}:
        raise CourseError("a mark that is kept holds for all who behave alike, so tick every answer")
    return group.members


def _ticked(group: AnswerGroup) -> list[Member]:
    tickets, rest = set(request.form.getlist("person")), request.form.get("rest")
    members = [member for member in group.members if member.ticket in tickets]
    if len(members) != len(tickets) or (rest and (rest != group.roll or not group.is_proven)):
        raise Outdated
    if rest:
        listed = set(request.form.getlist("listed"))
        members += [member for member in group.members if member.ticket not in listed | tickets]
    if not members:
        raise CourseError("tick at least one answer, or skip these with →")
    return members
