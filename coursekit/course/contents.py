"""Which pages `_toc.yml` puts in the book. A page is named as there: `chapters/04-recall`, without ending."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from coursekit.errors import CourseError
from coursekit.files import template
from coursekit.validation.documents import naming, read_yaml

CONTENTS_FILE = "_toc.yml"
ENDINGS = (".ipynb", ".md")


@dataclass(frozen=True)
class Contents:
    root: Path
    pages: frozenset[str]
    patterns: frozenset[str]

    def lists(self, page: str) -> bool:
        return page in self.pages or any(fnmatchcase(page, pattern) for pattern in self.patterns)

    def has_taken_out(self, page: str) -> bool:
        """Whether the book does without this page, as opposed to its name being a slip."""
        if self.lists(page):
            return False
        if file_of(self.root, page) or file_of(template(), page):
            return True
        # In a checkout, nothing but the gap in the numbers is left of a deleted chapter.
        is_checkout = self.root.resolve() == template().resolve()
        return is_checkout and chapter_number(page) not in {None, *map(chapter_number, self.pages)}


def read_contents(root: Path) -> Contents:
    """Without the file, as in a folder that is only for grading, every page counts."""
    if not (root / CONTENTS_FILE).is_file():
        return Contents(root, frozenset(), frozenset("*"))
    with naming(f"cannot read {CONTENTS_FILE}: it"):
        toc = read_yaml(root / CONTENTS_FILE)
    try:
        listed = parse_toc_data(toc)
    except (ValueError, TypeError, MalformedError) as error:
        raise CourseError(f"cannot read {CONTENTS_FILE}: {' '.join(str(error).split())}") from error
    return Contents(
        root, frozenset(map(without_ending, listed)), frozenset(map(without_ending, listed.globs()))
    )


def without_ending(name: str) -> str:
    return name.rpartition(".")[0] if name.endswith(ENDINGS) else name


def file_of(root: Path, page: str) -> Path | None:
    return next(filter(Path.is_file, (root / f"{page}{ending}" for ending in ENDINGS)), None)


def chapter_number(page: str) -> int | None:
    number = re.match(r"\d\d?(?!\d)", PurePosixPath(page).name)
    return int(number[0]) if number else None
