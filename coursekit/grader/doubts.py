"""The questions that the grader asks the lecturer about a submission."""

from dataclasses import dataclass

UNEXPLAINED = "unexplained"  # the code of the question that is left when there is no evidence

SENTENCES = {
    # About the files
    "text": "{0}",  # worded where the files were read
    "versions": "{0}",  # likewise: which of several files counts
    "other-sheet": "{0} is {1}, not {2}",
    "no-sheet": "{0} does not look like {1}",
    "missing-part": "{0} was not handed in",
    "large-file": "{0} is too large to be put beside the notebook",
    "changed-file": "{0} was changed, but the sheet's own copy counts; is it one that students edit?",
    # About an answer
    UNEXPLAINED: "fails for a reason that the grader does not know",
    "passed-before": "fails a visible test that passed in the notebook's stored outputs",
    "redefined": "right at first, but `{0}` is redefined later",
    "misspelt": "`{0}` holds no answer, but `{1}` is defined",
    "shared-name": "its cells cannot be told from those of another task",
    "shared-helper": "may fail through a helper whose mistake has already cost points in {0}",
    "test-overpays": "its test gives more points than the task has",
    # Where the sandbox speaks against the run that stands in for stock nbgrader's
    "nbgrader-differs": "stock nbgrader, which runs notebook and tests in one go, would give {0} points",
    "forbidden": "does something that the sandbox forbids",
    "limit": "meets a limit of the sandbox that stock nbgrader does not have",
    "missing": "needs a module, a file or a magic that is missing here",
    "folder-name": "its test hangs on the working folder's name, which in stock nbgrader holds the student's",
    "numpy-score": "its test ends in a NumPy number, for which nbgrader gives all points; use float() or `;`",
    "warning": "fails only by text on stderr, such as a warning; nbgrader's IgnorePattern forgives that",
    "test-deleted": "its test cell is deleted or has lost its metadata, so stock nbgrader leaves it to you",
    "untried": "fails a test that the model solution fails too",
    "over-timeout": "passes, but takes longer than nbgrader's timeout allows",
}


@dataclass(frozen=True)
class Doubt:
    """It is stored with its sentence, so that it stays readable when the grader no longer asks it."""

    code: str
    args: tuple[str, ...]
    text: str

    def __str__(self) -> str:
        return self.text


def doubt(code: str, *args: str) -> Doubt:
    return Doubt(code, args, SENTENCES[code].format(*args))
