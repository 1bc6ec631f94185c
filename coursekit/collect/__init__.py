"""The grader's first station: from an LMS's download to one notebook per student."""

from coursekit.collect.download import Download, collect
from coursekit.collect.names import name_keys
from coursekit.collect.pick import alternatives, pick_notebook
from coursekit.collect.records import Cell, File, HandIn, Participant, Submission, Unreadable

__all__ = [
    "Cell",
    "Download",
    "File",
    "HandIn",
    "Participant",
    "Submission",
    "Unreadable",
    "alternatives",
    "collect",
    "name_keys",
    "pick_notebook",
]
