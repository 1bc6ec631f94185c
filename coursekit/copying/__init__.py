"""Signs of copying: evidence for the lecturer to weigh. Nothing here changes a grade."""

from coursekit.copying.in_results import pairs_in
from coursekit.copying.pairs import Evidence, Pair, signs_of_copying
from coursekit.copying.traits import Work
from coursekit.copying.usual import usual_code

__all__ = ["Evidence", "Pair", "Work", "pairs_in", "signs_of_copying", "usual_code"]
