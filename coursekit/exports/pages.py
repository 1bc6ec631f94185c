"""The templates of the self-contained pages. All text that goes into them is escaped."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from coursekit.exports.comments import comment_html
from coursekit.records.standing import points_text


def german_number(points: float | None) -> str:
    return points_text(points and round(points, 2)).replace(".", ",")


def inline_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        german=german_number, points=points_text, inline_code=inline_code, comment=comment_html
    )
    return environment.get_template(name)
