"""The reasons for which the lecturer should look at a submission."""

from dataclasses import dataclass

# A confirmation is stored as the sentence that was confirmed, so rewording one would reopen it.
SENTENCES = {
    "text": "{0}",  # worded where the files were collected
    "other-sheet": "{0} is {1}, not {2}",
    "no-sheet": "{0} does not look like {1}",
    "not-code": "the answer is not in a code cell",
    "misspelt": "`{0}` holds no answer, but `{1}` is defined",
    "no-answer": "has code, but `{0}` holds no answer",
    "raise-left": "still raises NotImplementedError",
    "redefined": "right at first, but `{0}` is redefined later, and the last one counts",
    "shared-name": "its cells cannot be told from those of another task",
    "test-hangs": "its test does not end",
    "test-overpays": "its test gives more points than the task has",
    "unassessed": "is wrong, but the grader failed to find its partial credit ({0})",
    "slow": "right on small inputs, but over the time limit on large ones",
    "slow-cell": "a cell that computes the answer ran out of time",
    "library-check": "uses {0}, perhaps only to check its own result",
    "not-plain": "the result is an object that the tests cannot compare",
    "module": "needs a module that is not installed here",
    "forbidden": "does something that the sandbox forbids",
    "surroundings": "meets an error that may come from this machine or the sandbox",
    "file": "needs a file that is not part of the sheet",
    "kernel": "needs a live kernel, for an earlier cell's output, the debugger or the real stdout",
    "stand-in": "uses a part of a library that the sandbox only imitates",
    "package": "leans on {0}, whose version here may differ from the student's",
    "older-numpy": "may need an older NumPy than the grader's",
    "other-numpy": "may need another NumPy than the grader's",
    "newer-python": "may need a newer Python than the grader's",
    "nbgrader-differs": "stock nbgrader, which runs notebook and tests in one go, would give {0} points",
    "numpy-score": "its test ends in a NumPy number, for which nbgrader gives all points; use float() or `;`",
    "warning": "fails only by text on stderr, such as a warning; nbgrader's IgnorePattern forgives that",
    "test-deleted": "its test cell is deleted or has lost its metadata, so stock nbgrader leaves it to you",
    "large-file": "{0} is too large to be put beside the notebook",
    "untried": "fails a test that the model solution fails too",
    "limit": "meets a limit of the sandbox that stock nbgrader does not have",
    "folder-name": "its test hangs on the working folder's name, which in stock nbgrader holds the student's",
    "over-timeout": "passes, but takes longer than nbgrader's timeout allows",
    "missing-part": "{0} was not handed in",
    "changed-file": "{0} was changed, but the sheet's own copy counts; is it one that students edit?",
    "passed-before": "fails a visible test that passed in the notebook's stored outputs",
}


@dataclass(frozen=True)
class Doubt:
    code: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return SENTENCES[self.code].format(*self.args)


def doubt(code: str, *args: str) -> Doubt:
    return Doubt(code, args)
