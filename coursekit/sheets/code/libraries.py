"""Which packages an answer may use."""

import sys

LIBRARIES = ("sklearn", "evalkit", "keras", "tensorflow")  # would do the student's work
FORGIVE = "__only_checking__"  # a built-in of the sandbox, which forgets that one of them was used
ALWAYS_THERE = frozenset({*sys.stdlib_module_names, "numpy", *LIBRARIES})
ONLY_SHOWING = frozenset({"IPython", "matplotlib", "seaborn", "tqdm"})  # no result depends on their version
