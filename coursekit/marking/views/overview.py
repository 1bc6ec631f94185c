"""What needs the lecturer, in all sheets."""

from collections.abc import Sequence

from flask import Blueprint, url_for
from werkzeug import Response

from coursekit.marking.folder import Folder
from coursekit.marking.groups import AnswerGroup, Member
from coursekit.marking.guarded import Form, require_unchanged
from coursekit.marking.marks import with_proposal
from coursekit.marking.views.common import agenda, desk, go, show
from coursekit.marking.views.copying import rows_of
from coursekit.records.decisions import Accept

pages = Blueprint("overview", __name__)


@pages.get("/")
def overview() -> bytes:
    blind = [unsure for unsure in desk().identities().unsure if not unsure.others]
    unseen = {
        name: sum(not row.is_seen for row in rows_of(folder, folder.pairs.latest or []))
        for name, folder in desk().folders.items()
    }
    items, proposals = agenda(), {}
    for name, folder in desk().folders.items():
        groups = (i.subject for i in items if i.folder is folder and isinstance(i.subject, AnswerGroup))
        members = with_proposal(groups)
        proposals[name] = len(members), _form(folder, members)
    return show("overview.html", agenda=items, blind=blind, unseen=unseen, proposals=proposals)


@pages.post("/<folder:folder>/proposals")
def accept_proposals(folder: Folder) -> Response:
    """Let all proposed points of a sheet stand, if they are those that the page has counted."""
    members, overview = with_proposal(folder.open_groups()), url_for("overview.overview")
    require_unchanged(_form(folder, members))
    accepts = [
        Accept(member.standing.person.key, member.standing.file, tuple(q.id for q in member.questions))
        for member in members
    ]
    desk().decide(folder, accepts, overview, why="all proposals at once")
    return go(overview)


def _form(folder: Folder, members: Sequence[Member]) -> Form:
    proposals = [(m.ticket, m.grade.task.name, m.grade.result.points, m.questions) for m in members]
    return Form(f"{folder.name} proposals", proposals)


@pages.get("/outputs")
def outputs() -> dict[str, str]:
    return desk().outputs.state
