"""The two sets of rules by which a sheet is graded. The sheet alone decides which one holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    follows_nbgrader: bool  # a test gets the points of stock nbgrader's run, within its time limit
    knows_answers: bool  # the model solution and the known answers are run, to explain a failure
    bans_libraries: bool  # those that would do the student's work
    takes_any_file: bool  # that a student hands in beside the notebook
    allows_broken_cells: bool  # a given cell may fail on purpose, as code to mend


OWN = Policy(
    follows_nbgrader=False,
    knows_answers=True,
    bans_libraries=True,
    takes_any_file=False,
    allows_broken_cells=False,
)
STOCK = Policy(
    follows_nbgrader=True,
    knows_answers=False,
    bans_libraries=False,
    takes_any_file=True,
    allows_broken_cells=True,
)
