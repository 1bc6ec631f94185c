"""What needs her, in all sheets."""

from flask import Blueprint

from coursekit.marking.views.common import agenda, desk, show
from coursekit.marking.views.copying import rows_of

pages = Blueprint("overview", __name__)


@pages.get("/")
def overview() -> bytes:
    blind = [unsure for unsure in desk().identities().unsure if not unsure.others]
    unseen = {
        name: sum(not row.is_seen for row in rows_of(folder, folder.pairs.latest or []))
        for name, folder in desk().folders.items()
    }
    return show("overview.html", agenda=agenda(), blind=blind, unseen=unseen)


@pages.get("/outputs")
def outputs() -> dict[str, str]:
    return desk().outputs.state
