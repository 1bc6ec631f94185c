"""Where a chapter's outputs come from: its file if they are current there, or else a cached run."""

import json
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_cache import get_cache
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

from coursekit.book.kernel import KERNELSPEC, prefer_own_kernel
from coursekit.book.stored import EVALKIT, NO_TENSORFLOW, Chapter, Outputs, fingerprint, read_chapter
from coursekit.errors import CourseError
from coursekit.files import write_atomically

DATA_DIGESTS = "data.json"  # in the cache, whose own key is only the code


class ChapterError(SphinxError):
    category = "A chapter stops the build"


def setup(app: Sphinx) -> dict[str, Any]:
    prefer_own_kernel()
    app.connect("config-inited", _choose_cache)
    plan = Plan()
    app.connect("env-get-outdated", plan.make)
    app.connect("source-read", _use_own_kernel)
    app.connect("source-read", plan.spare_the_run)
    app.connect("build-finished", plan.finish, priority=900)
    return {}


def executed(path: Path, config: Config) -> NotebookNode:
    """A chapter with the outputs that the site shows."""
    chapter = read_chapter(path)
    notebook = chapter.notebook
    if config.nb_execution_mode == "cache" and not _is_taken_as_stored(chapter):
        with suppress(KeyError):  # it has no code, or its execution failed and was reported
            _, notebook = get_cache(config.nb_execution_cache_path).merge_match_into_notebook(notebook)
    return notebook


class Plan:
    def __init__(self) -> None:
        self.chapters: dict[str, Chapter] = {}

    def make(self, app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
        """Stops before the first run if a chapter cannot run. Returns the pages to read again."""
        paths = {page: Path(env.doc2path(page)) for page in sorted(env.found_docs)}
        try:
            chapters = {page: read_chapter(path) for page, path in paths.items() if path.suffix == ".ipynb"}
        except CourseError as error:
            raise ChapterError(str(error)) from error
        if app.config.nb_execution_mode != "cache":
            return []
        if stuck := _without_tensorflow(chapters.values(), Outputs.OUTDATED):
            raise ChapterError(
                f"{stuck}: the code, data or outputs were changed, and a run needs {NO_TENSORFLOW}. Undo the "
                "change, or run `course refresh` on a machine with TensorFlow and copy the chapter here."
            )
        self.chapters = chapters
        before: set[str] = getattr(env, "taken_as_stored", set())
        now = {page for page, chapter in chapters.items() if _is_taken_as_stored(chapter)}
        vars(env)["taken_as_stored"] = now
        return sorted(((before ^ now) & set(chapters)) | self._forget_runs_on_other_data(app.config))

    def spare_the_run(self, app: Sphinx, page: str, source: list[str]) -> None:
        if page in self.chapters and _is_taken_as_stored(self.chapters[page]):
            notebook = json.loads(source[0])
            notebook["metadata"].setdefault("mystnb", {})["execution_mode"] = "off"
            source[0] = json.dumps(notebook)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if not self.chapters:
            return
        # Only now, since a chapter may itself write a file that it names.
        digests = {page: chapter.data_digest() for page, chapter in self.chapters.items()}
        write_atomically(Path(app.config.nb_execution_cache_path, DATA_DIGESTS), json.dumps(digests).encode())
        if not error and (older := _without_tensorflow(self.chapters.values(), Outputs.FROM_OTHER_EVALKIT)):
            print(
                f"Note: {older}: the site shows outputs from another version of evalkit, since a run needs "
                f"{NO_TENSORFLOW}. `course update` brings the current ones.",
                file=sys.stderr,
            )

    def _forget_runs_on_other_data(self, config: Config) -> set[str]:
        record = Path(config.nb_execution_cache_path, DATA_DIGESTS)
        before = json.loads(record.read_bytes()) if record.is_file() else {}
        changed = {
            page for page, chapter in self.chapters.items() if chapter.data_digest() != before.get(page)
        }
        paths = {self.chapters[page].path for page in changed}
        cache = get_cache(config.nb_execution_cache_path)
        for run in cache.list_cache_records():
            if Path(run.uri) in paths:
                cache.remove_cache(run.pk)
        return changed


def _use_own_kernel(app: Sphinx, page: str, source: list[str]) -> None:
    if Path(app.env.doc2path(page)).suffix == ".ipynb":
        notebook = json.loads(source[0])
        notebook.setdefault("metadata", {})["kernelspec"] = KERNELSPEC
        source[0] = json.dumps(notebook)


def _is_taken_as_stored(chapter: Chapter) -> bool:
    outputs = chapter.outputs
    return outputs is Outputs.CURRENT or (outputs is Outputs.FROM_OTHER_EVALKIT and chapter.lacks_tensorflow)


def _without_tensorflow(chapters: Iterable[Chapter], outputs: Outputs) -> str:
    return ", ".join(one.path.name for one in chapters if one.outputs is outputs and one.lacks_tensorflow)


def _choose_cache(app: Sphinx, config: Config) -> None:
    if config.nb_execution_mode != "cache":
        return
    cache = Path(app.outdir).parent / ".jupyter_cache" / fingerprint(EVALKIT)
    for stale in set(cache.parent.glob("*/")) - {cache}:
        shutil.rmtree(stale)
    cache.mkdir(parents=True, exist_ok=True)
    config.nb_execution_cache_path = str(cache)
