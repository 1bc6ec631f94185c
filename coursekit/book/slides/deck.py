"""Puts a chapter's deck together, and decides what a faulty slide means for the build."""

from dataclasses import dataclass, field
from pathlib import Path

from coursekit.book.slides.render import Rendered, Renderer
from coursekit.book.slides.source import Slide, SlideError, read_slides
from coursekit.course.contents import file_of
from coursekit.files import files_in, template

FOLDER = "folien"  # beside the chapters for the sources, and at the top of the site for the decks


@dataclass
class Deck:
    slides: list[Rendered] = field(default_factory=list)
    faults: list[SlideError] = field(default_factory=list)  # these fail the build
    left_out: list[SlideError] = field(default_factory=list)


def source_of(chapter: Path) -> Path:
    """Return where a chapter's slides are written, whether it has any or not."""
    return chapter.parent / FOLDER / f"{chapter.stem}.md"


def strays(root: Path) -> list[str]:
    """Return the lecturer's decks that belong to no chapter, as after a slip in a file's name."""
    names = []
    for source in files_in(root / "chapters" / FOLDER):
        page = f"chapters/{source.stem}"
        if source.suffix == ".md" and not file_of(root, page) and not file_of(template(), page):
            names.append(source.relative_to(root).as_posix())
    return names


def make_deck(renderer: Renderer, shipped_chapter: Path) -> Deck:
    """Render every slide that can be rendered.

    A lecturer who edits a chapter need not mend our slides: one that is still as shipped, and has lost what
    it borrows, is left out.
    """
    deck = Deck()
    try:
        slides = _read(renderer.deck)
    except SlideError as error:
        return Deck(faults=[error])
    for slide in slides:
        try:
            deck.slides.append(renderer.slide(slide))
        except SlideError as error:
            is_excused = _is_shipped(slide, shipped_chapter) and not _same(renderer.chapter, shipped_chapter)
            (deck.left_out if is_excused else deck.faults).append(error)
            if slide is slides[0]:
                deck.slides.append(Rendered(slide.minutes))  # the title stays
    return deck


def _read(source: Path) -> list[Slide]:
    try:
        return read_slides(source.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SlideError(error.object.count(b"\n", 0, error.start) + 1, "save the file as UTF-8") from error


def _is_shipped(slide: Slide, shipped_chapter: Path) -> bool:
    source = source_of(shipped_chapter)
    return source.is_file() and _wording(slide) in map(_wording, _read(source))


def _wording(slide: Slide) -> list[str]:
    return [block.text for block in (slide.heading, *slide.blocks, *slide.notes)]


def _same(chapter: Path, shipped: Path) -> bool:
    return shipped.is_file() and chapter.read_bytes() == shipped.read_bytes()
