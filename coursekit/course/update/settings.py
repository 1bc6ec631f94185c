"""Merges `_config.yml` and `_toc.yml` by their meaning, and keeps the lecturer's comments and layout."""

import io
from collections.abc import Collection, Iterator
from fnmatch import fnmatch
from typing import Any

from ruamel.yaml import YAML

from coursekit.course.update.merge import Merge
from coursekit.validation.documents import parse_yaml

OWN_SETTINGS = ("title", "author", "course")  # an update changes none of the lecturer's values here


def merge_config(merge: Merge, before: str, yours: str, ours: str, new_sheets: Collection[str]) -> str:
    """Return the settings with our changes. A course without `credit` gets the rule it has had so far."""
    old, own, new = map(parse_yaml, (before, yours, ours))
    merged = merge.nested("", *({k: v[k] for k in v if k not in OWN_SETTINGS} for v in (old, own, new)))
    merged |= {key: own[key] for key in OWN_SETTINGS if key in own}
    # A practice sheet never counts, so only one that arrives just now may become one.
    practice = [name for name in new["course"].get("practice") or () if name in new_sheets]
    section = dict(own.get("course") or {})
    if practice and "practice" not in section:
        section["practice"] = practice
    section["credit"] = section.get("credit") or "all-or-nothing"
    merged["course"] = section
    if merged == own:
        return yours
    editor = _editor(yours)
    document = editor.load(yours)
    shipped = editor.load(ours)
    shipped["course"].yaml_add_eol_comment("or: tutor, for partial credit", "credit")
    _assign(document, merged, shipped)
    return _dumped(editor, document)


def merge_toc(merge: Merge, before: str, yours: str, ours: str, without: Collection[str]) -> str:
    """Lists our new pages beside their neighbours. The pages `without` get, or keep, no entry of ours."""
    if yours == before and not without:
        return ours
    parse_yaml(yours)  # within its limits, which ruamel does not have
    editor = _editor(yours)
    old, toc, new = map(editor.load, (before, yours, ours))
    untouched = _dumped(editor, toc)
    for part in new["parts"]:
        pages = set(_pages(part))
        was = next((other for other in old["parts"] if pages & set(_pages(other))), None)
        own = next((other for other in toc.get("parts") or () if pages & set(_pages(other))), None)
        if was and own and own.get("caption") == was.get("caption") != part.get("caption"):
            own["caption"] = part["caption"]
        _add_pages(toc, part, list(_pages(new)), {*_pages(old), *without}, is_new=was is None)
    for page in set(without) & set(_pages(old)):
        for siblings, at in list(_entries(toc, page)):
            del siblings[at]
    if toc.get("parts"):
        for at in reversed([at for at, part in enumerate(toc["parts"]) if part.get("chapters") == []]):
            del toc["parts"][at]
    return yours if _dumped(editor, toc) == untouched else _dumped(editor, toc)


def is_listed(page: str, toc: Any) -> bool:
    globs = (node["glob"] for node in _nodes(toc) if "glob" in node)
    return page in _pages(toc) or any(fnmatch(page, glob.removesuffix(".ipynb")) for glob in globs)


def page_of(path: str) -> str:
    return path.removesuffix(".ipynb").removesuffix(".md")


def _add_pages(toc: Any, part: Any, book: list[str], known: set[str], is_new: bool) -> None:
    pages = list(_pages(part))
    entries = [e for e in part["chapters"] if e["file"] not in known and not is_listed(e["file"], toc)]
    if is_new and entries and toc.get("parts") and not set(pages) & set(_pages(toc)):
        earlier = set(book[: book.index(pages[0])])
        at = max((at + 1 for at, other in enumerate(toc["parts"]) if earlier & set(_pages(other))), default=0)
        toc["parts"].insert(at, {**part, "chapters": entries})
        return
    neighbours = book if is_new else pages  # so a part that the lecturer took out gets no new chapter
    for entry in entries:
        index = neighbours.index(entry["file"])
        places = [(own, at + 1) for page in reversed(neighbours[:index]) for own, at in _entries(toc, page)]
        places += [place for page in neighbours[index + 1 :] for place in _entries(toc, page)]
        for siblings, at in places[:1]:
            siblings.insert(at, entry)


def _nodes(node: Any) -> Iterator[Any]:
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _nodes(child)


def _pages(toc: Any) -> Iterator[str]:
    return (page_of(str(node["file"])) for node in _nodes(toc) if "file" in node)


def _entries(toc: Any, page: str) -> Iterator[tuple[Any, int]]:
    """The lists that hold the page, and where."""
    for siblings in (value for node in _nodes(toc) for value in node.values() if isinstance(value, list)):
        for at, entry in enumerate(siblings):
            if isinstance(entry, dict) and page_of(str(entry.get("file"))) == page:
                yield siblings, at


def _assign(table: Any, values: dict[str, Any], ours: Any) -> None:
    """Changes only what differs. A new key brings our comment along."""
    for key in [key for key in table if key not in values]:
        del table[key]
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _assign(table[key], value, ours.get(key, {}))
        elif key not in table:
            # Not at the end: the comment above the next section hangs on the last key.
            table.insert(max(len(table) - 1, 0), key, ours[key] if ours.get(key) == value else value)
            remark = key in ours and ours.ca.items.get(key, [None] * 3)[2]
            if remark and (line := remark.value.split("\n")[0]) and not table.fa.flow_style():
                table.yaml_add_eol_comment(line, key, column=0)
        elif isinstance(value, list) and isinstance(table[key], list):
            for at in reversed([at for at, item in enumerate(table[key]) if item not in value]):
                del table[key][at]
            table[key].extend([item for item in value if item not in table[key]])
        elif table[key] != value:
            table[key] = value


def _editor(text: str) -> YAML:
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 4096
    if "\n- " not in text:
        editor.indent(mapping=2, sequence=4, offset=2)
    return editor


def _dumped(editor: YAML, document: Any) -> str:
    editor.dump(document, text := io.StringIO())
    return text.getvalue()
