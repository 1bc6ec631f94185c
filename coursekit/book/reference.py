"""The directive `evalkit-reference`: evalkit's functions with their signatures, explained in German.

Names and signatures come from the installed evalkit, and the explanations from `reference.toml`. If the two
do not fit, the build stops.
"""

import inspect
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import evalkit
from coursekit.book.elements import tag
from coursekit.errors import CourseError

TEXTS = Path(__file__).with_name("reference.toml")
Function = Callable[..., Any]


def public_functions() -> dict[str, Function]:
    from evalkit import datasets, plots  # matplotlib is slow to load, and only this page needs it

    modules = {"": evalkit, "plots.": plots, "datasets.": datasets}
    named = {prefix + name: getattr(one, name) for prefix, one in modules.items() for name in one.__all__}
    return {name: value for name, value in named.items() if callable(value)}


def reference(texts: Path = TEXTS) -> str:
    """Return the reference as Markdown."""
    sections: dict[str, dict[str, str]] = tomllib.loads(texts.read_text(encoding="utf-8"))
    functions = public_functions()
    explained = {name for entries in sections.values() for name in entries}
    if unmatched := sorted(explained ^ set(functions)):
        raise CourseError(f"{texts.name} and evalkit differ in the functions {', '.join(unmatched)}")
    parts = [f"Diese Liste gilt für die Version {evalkit.__version__} von `evalkit`."]
    for title, entries in sections.items():
        parts.append(f"**{title}**")
        parts.append("\n".join(_entry(name, functions[name], text) for name, text in entries.items()))
    return "\n\n".join(parts)


def _entry(name: str, function: Function, text: str) -> str:
    signature = inspect.signature(function)
    for option in re.findall(r"`(\w+)=", text):
        if option not in signature.parameters:
            raise CourseError(f"{TEXTS.name} explains `{option}=`, which {name} does not take")
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    shown = str(signature.replace(parameters=bare, return_annotation=signature.empty))
    shown = re.sub(r"<function (\w+) at \w+>", r"\1", shown)
    return f"- `{name}{shown}`<br>{' '.join(text.split())}"


class Reference(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        block = tag("div", "evalkit-reference")
        self.state.nested_parse(StringList(reference().splitlines()), self.content_offset, block)
        return [block]


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("evalkit-reference", Reference)
    return {}
