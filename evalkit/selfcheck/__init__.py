"""What the sheets' test cells call to compare a result with the right one.

An untouched task raises `NotImplementedError`, a wrong answer `AssertionError`, both in German.
In Jupyter, importing this package also turns a failed test's traceback into help.
It needs only NumPy, because the grader's sandbox and the browser hold it without the rest of evalkit.
"""

from evalkit.selfcheck import notebook
from evalkit.selfcheck.asserts import choice, number, numbers, parts, returns
from evalkit.selfcheck.compare import same
from evalkit.selfcheck.notebook import verdict
from evalkit.selfcheck.overview import progress

__all__ = ["choice", "number", "numbers", "parts", "progress", "returns", "same", "verdict"]

notebook.switch_on()
