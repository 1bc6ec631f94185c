"""The one way in which every form refuses to overwrite what changed behind it, and keeps what was typed.

A view builds the same `Form` for showing and for saving. The page sends back a digest of what it showed,
and the text that each field had then. So the server can tell an outdated page, and what the marker typed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from flask import request

from coursekit.errors import CourseError
from coursekit.marking.groups import short_id


class Outdated(CourseError):
    def __init__(self) -> None:
        super().__init__(
            "nothing was saved, because this has changed since the page was shown; please look again"
        )


@dataclass(frozen=True)
class Form:
    subject: str  # what it decides, and for whom; typed text only ever returns to the same subject
    about: object = ()  # whatever else the marker relies on, such as the file that counts
    fields: Mapping[str, str] = field(default_factory=dict)  # the saved text of each field

    @property
    def id(self) -> str:
        return short_id(self.subject)

    @property
    def hidden_fields(self) -> dict[str, str]:
        return {"form": self.id, "shown": self._state, "was": msgspec.json.encode(self.fields).decode()}

    @property
    def is_sent(self) -> bool:
        return request.form.get("form") == self.id

    def value(self, name: str) -> str:
        """Return the field's text: what the marker typed if this form was refused, or else what is saved."""
        return typed().get(name, self.fields[name]) if self.is_sent else self.fields[name]

    @property
    def overtaken(self) -> dict[str, str]:
        """The saved text of the fields that somebody else has changed while the marker typed into them."""
        shown = _shown_fields()
        names = typed().keys() & self.fields.keys() if self.is_sent else set()
        return {name: text for name, text in self.fields.items() if name in names and text != shown[name]}

    @property
    def is_unchanged(self) -> bool:
        return self.is_sent and request.form.get("shown") == self._state

    @property
    def _state(self) -> str:
        return short_id((self.about, dict(self.fields)))


def require_unchanged(*forms: Form) -> None:
    """Refuse the request unless it comes from one of these forms, just as that would be shown now."""
    if not any(form.is_unchanged for form in forms):
        raise Outdated


def typed() -> dict[str, str]:
    """Return the fields of the request's form that the marker has changed."""
    changed = {}
    for name, shown in _shown_fields().items():
        text = request.form.get(name, "").replace("\r\n", "\n")
        if text != shown:
            changed[name] = text
    return changed


def _shown_fields() -> dict[str, str]:
    try:
        return msgspec.json.decode(request.form.get("was", "{}"), type=dict[str, str])
    except msgspec.DecodeError:
        return {}
